import email.policy
import socketserver
from contextlib import contextmanager
from threading import Thread

import pytest
from apprise import Apprise

from roundkeeper.config.load import load_config
from roundkeeper.setup import notifications
from tests.app.desk.visitor import SETTINGS
from tests.app.phones import listening

TOKEN = "123456789:AAE_secret-secret"


@contextmanager
def mail_server():
    letters = []

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            self.wfile.write(b"220 ready\r\n")
            for line in self.rfile:
                if line.upper().startswith(b"DATA"):
                    self.wfile.write(b"354 go on\r\n")
                    letter = b"".join(iter(self.rfile.readline, b".\r\n"))
                    letters.append(email.message_from_bytes(letter, policy=email.policy.default))
                self.wfile.write(b"250 ok\r\n")

    with socketserver.TCPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"127.0.0.1:{server.server_address[1]}", letters
        server.shutdown()


def add(gm, form, **typed):
    return gm.open(SETTINGS).press("Добавить", f'#notify form:has([value="notify-{form}"])', **typed)


def test_the_test_tells_of_each_address_and_one_is_removed(table, gm, monkeypatch):
    with listening(table, monkeypatch) as (first, second):
        second.status = 500
        page = gm.open(SETTINGS).press("Отправить пробное")
        assert page.text("#notify .banner.good") == "1. Веб-адрес 127.0.0.1: доставлено."
        assert page.text("#notify .banner.warning").startswith("2. Веб-адрес 127.0.0.1: не доставлено.")
        assert (len(first.take()), "token123" in str(page.html)) == (1, False)
        page.press("Убрать", "#notify")
        assert "уже убран" in page.press("Убрать", "#notify").alert
        assert load_config(table.file).notify == ["env:GM_PHONE"]


def test_a_letter_arrives(gm):
    with mail_server() as (server, letters):
        page = add(gm, "email", sender="gm@example.org", to="me@example.org", server=server, unencrypted="1")
        page = page.press("Отправить пробное")
    assert page.text("[role=status]") == "1. Почта me@example.org: доставлено."
    assert [(letter["To"], letter["Subject"]) for letter in letters] == [("me@example.org", "roundkeeper")]


@pytest.mark.parametrize(
    ("box", "server", "port", "mode"),
    [("gm+x@bk.ru", "smtp.mail.ru", 465, "ssl"), ("gm@icloud.com", "smtp.mail.me.com", 587, "starttls")],
)
def test_a_mailbox_gives_its_server_and_any_password_survives(box, server, port, mode):
    service = Apprise.instantiate(notifications.email(box, password := "я p@ss/w+rd?&#%41", "", ""))
    assert (service.smtp_host, service.port, service.secure_mode) == (server, port, mode)
    assert (service.user, service.password, service.targets[0][1]) == (box, password, box)


def test_no_token_goes_back_to_the_browser(table, gm):
    pages = [
        add(gm, "telegram", token=TOKEN, chat="Вася"),
        add(gm, "telegram", token=TOKEN, chat="-42"),
        add(gm, "telegram", token=TOKEN, chat="-42"),
        add(gm, "other", address="secret"),
        add(gm, "other", address=f"https://discord.com/api/webhooks/{'1' * 18}/{'secret' * 11}"),
        add(gm, "email", sender="gm@example.org", password="secret"),
    ]
    assert [bool(page.alert) for page in pages] == [True, False, True, True, False, False]
    assert not any("secret" in str(page.html) for page in pages)
    assert pages[-1].text("#notify li div") == "1. Телеграм, чат -42 2. Дискорд 3. Почта gm@example.org"
    assert table.file.stat().st_mode & 0o077 == 0

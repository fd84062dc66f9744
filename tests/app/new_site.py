"""A forum with a round under way, and a folder with nothing in it yet."""

import json
import tomllib

import requests

from roundkeeper.demo.forum.board import Throw
from tests.app.table import run_in_process
from tests.standins.dm2 import COOKIE, room_url


class Site:
    """A stand-in for dm.am with a round under way, and an empty folder."""

    def __init__(self, folder, board, url):
        self.folder, self.file, self.board, self.url = folder, folder / "config.toml", board, url
        self.room = board.add_room()
        self.link = room_url(url, board, self.room)
        for character, player, message in [
            ("Клава", "klava", "Пропускаю ход"),
            (None, None, ""),
            ("Бьорн", "bjorn77", "Атакую Клаву"),
        ]:
            board.clock.advance(minutes=5)
            rolls = [Throw([9], hidden=True)] if character == "Бьорн" else []
            board.add_post(self.room, character, player, "Слова.", master_message=message, rolls=rolls)

    def run(self, *arguments, typed=""):
        return run_in_process("--config", self.file, *arguments, typed=typed)

    def init(self, *flags):
        run = self.run("init", self.link, "--json", *flags, typed=self.board.password + "\n")
        assert run.status == 0, run.err
        return json.loads(run.out)

    def sign_in_and_init(self, *flags):
        return self.init("--login", self.board.login, "--password-stdin", *flags)

    def config(self):
        return tomllib.loads(self.file.read_text(encoding="utf-8"))

    def fill_roster(self):
        (roster,) = self.folder.glob("*.csv")
        roster.write_text("Имя;Крутизна\nКлава;8\nБьорн;8\n", encoding="utf-8")

    def saved_page(self):
        return requests.get(self.link, cookies={COOKIE: self.board.open_session()}).content

    def holds(self, secret):
        return any(secret.encode() in file.read_bytes() for file in self.folder.rglob("*") if file.is_file())


def fill_in(page):
    return page.press("Сохранить состав", **{"cell.coolness": ["8", "8"]})


def add(form, **typed):
    return form.press("Дальше", **typed).press("Добавить бой")

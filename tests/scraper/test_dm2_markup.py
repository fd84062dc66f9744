"""Only the visible words of dm.am are known, so each of these must read the same in any likely markup."""

from dataclasses import replace

import pytest

from roundkeeper.demo.forum.server import Reply
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_scraper.html.document import parse
from roundkeeper_scraper.html.forms import control_for, sign_in_form
from roundkeeper_scraper.protocol import NotUnderstoodError, SessionLostError, SignInRefusedError, Thread, Window
from roundkeeper_scraper.registry import connect
from roundkeeper_scraper.sources import read_file
from tests.scraper.helpers import failure, fill, moves, signed_in, texts
from tests.standins import faults as fault
from tests.standins.dm2 import copied, discussion_url, dm2, room_url

MENU = "<a href='/out'>Выйти</a>"
NAMES = "<span class='gray6'>Старый Ульф</span><br>Серый Волк<br>02.04.2026 19:45"
LABEL = "Сообщение мастеру:"


def post_with(story="Бьёт.", rest="", names=NAMES):
    cells = (
        f"<td class='firstrow'>{names}</td><td class='thirdrow'><div class='dmtxt'><div class='p'>{story}</div></div>"
    )
    page = f"{MENU}<table class='commentItem'><tr>{cells}{rest}<span class='comment'>1</span></td></tr></table>"
    [post] = read_file(page.encode()).posts
    return post


@pytest.mark.parametrize(
    "names",
    [
        NAMES.replace(" 19:45", "<br>19:45"),
        NAMES.replace("<br>", " "),
        "<a>Серый Волк</a><br><a class='gray6'>Старый Ульф</a><br>02.04.2026 19:45",
    ],
)
def test_the_column_of_names(names):
    post = post_with(names=names)
    assert (post.character, post.player, post.posted.minute) == ("Старый Ульф", "Серый Волк", 45)


@pytest.mark.parametrize(
    "block",
    [
        "<div class='x'>Прикрой<br>Получатели: <a href='#'>Ян</a>, <a href='#'>Яна</a>.</div>",
        "<div class='x'>Прикрой<div>Получатели:&nbsp;<a>Ян</a>, Яна.</div></div>",
        "<div class='x'>Прикрой<br><b>Получатели:</b> Ян, Яна.</div>",
        "<p class='x'>Прикрой<br>Получатели: Ян, Яна.</p>",
        "</div><div class='x'>Прикрой<br>Получатели: Ян, Яна.</div><div class='p'>",
        "</div><div class='p x'>Прикрой<br>Получатели: Ян, Яна.</div><div class='p'>",
    ],
)
def test_a_private_block(block):
    post = post_with(f"Шепчет.{block}Ждёт.")
    assert post.text == "Шепчет.\nЖдёт."
    assert [(block.recipients, block.text) for block in post.private] == [(["Ян", "Яна"], "Прикрой")]


def test_a_block_between_two_paragraphs_does_not_end_the_story():
    assert post_with("Раз</div><blockquote>Два</blockquote><div class='p'>Три").text == "Раз\n[quote]Два[/quote]Три"


def test_a_spoilers_caption_is_not_the_players():
    assert post_with("<div><div class='head'>Показать содержимое</div><div>Бьёт.</div></div>").text == "Бьёт."


@pytest.mark.parametrize(
    ("rest", "comment"),
    [
        (f"<div class='p postcomment'><b>{LABEL}</b> Пас</div>", ""),
        (f"<div class='p postcomment'>Сети нет.</div><div class='p postcomment'>{LABEL} Пас</div>", "Сети нет."),
        (f"{LABEL}<br>Пас<div>+ = -</div>", ""),
    ],
)
def test_the_master_message(rest, comment):
    post = post_with(rest=rest)
    assert (post.master_message, post.comment) == ("Пас", comment)


def test_a_label_typed_into_the_comment_is_no_message():
    assert post_with(rest=f"<div class='p postcomment'>{LABEL} Пас</div>").master_message == ""


@pytest.mark.parametrize("form", [str, copied])
@pytest.mark.parametrize(
    "comment",
    [
        "<div><div>{text}</div><div>Автор: <a>{player}</a> [online] (Ульф), {time} <span>{n}</span></div></div>",
        "<div><div>Автор: {player} [offline] (Ульф, Ян) {time} #{n}</div><div>{text}</div></div>",
        "<div>{text}</div><div>Автор: {player}<br />[online]<br />(Ульф)<br />{time}<br />{n}</div>",
    ],
)
def test_a_discussion(comment, form):
    said = [("Серый Волк", "Выпало 7.\nУвы."), ("yana", "Бывает.")]
    comments = "".join(
        comment.format(player=player, text=text.replace("\n", "<br />"), time=f"02.04.2026 19:4{n}", n=n)
        for n, (player, text) in enumerate(said, 1)
    )
    page = f"<div>{MENU}</div><div>Мои игры</div><h1>Брод | обсуждение</h1><div>1 2</div>{comments}<div>Вверх</div>"
    posts = read_file(form(page).encode()).posts
    assert [(post.player, post.text) for post in posts] == said
    assert [(post.channel, post.posted.minute) for post in posts] == [("discussion", 41), ("discussion", 42)]


def test_a_discussion_is_not_taken_for_the_room():
    text = "Бывает.\nАвтор: yana [online] 02.04.2026 19:46\n1".encode()
    assert failure(BadInputError, read_file, text, window=Window(known=[post_with()])).code == "forum.discussion_file"
    assert texts(read_file(text, window=Window(known=read_file(text).posts))) == ["Бывает."]


def test_a_signature_typed_into_a_room_makes_no_discussion():
    [post] = read_file("Ульф ulf77\n02.04.2026 19:45\nАвтор: yana [online] 02.04.2026 19:46\n3".encode()).posts
    assert (post.player, post.channel) == ("ulf77", "game")


@pytest.fixture
def site(site_of):
    return site_of("dm2", dm2)


def page(text):
    return lambda request, answer: Reply(200, f"<html><body>{text}</body></html>".encode())


def test_an_empty_discussion_in_any_words(site, board, room, faults):
    forum, thread = signed_in(site), Thread(discussion_url(site.url, board, "abcde"), "discussion")
    faults.set(page(f"{MENU}<h1>Обсуждение</h1>Пока пусто."))
    assert forum.read(thread, Window()).posts == []
    for text in ("Идут работы.", "<h1>Обсуждение</h1>yana, 02.04.2026 19:45: Бывает."):
        faults.set(page(f"{MENU} {text}"))
        failure(NotUnderstoodError, forum.read, thread, Window())


def test_a_closed_room_with_no_invitation_is_a_lost_session(site, board, room, faults):
    forum = signed_in(site)
    faults.set(page("У Вас нет доступа в эту комнату."))
    failure(SessionLostError, forum.read, Thread(room_url(site.url, board, room)), Window())


@pytest.mark.parametrize("place", ["/Session.aspx", "/Login.aspx"])
def test_a_sign_in_form_that_the_front_page_does_not_lead_to(site, board, room, faults, place):
    def elsewhere(request, answer):
        if request.path == place or request.method == "POST":
            return answer(replace(request, path="/") if place == "/Login.aspx" else request)
        return answer(request) if "Cookie" in request.headers and request.path != "/" else Reply(404)

    faults.set(elsewhere)
    fill(board, room, 1)
    forum, thread = connect(site, {}), Thread(room_url(site.url, board, room))
    failure(SessionLostError, forum.read, thread, Window())
    forum.sign_in()
    assert texts(forum.read(thread, Window())) == moves([0])


def test_a_sign_in_that_is_answered_with_the_guests_page(site, faults):
    def in_place(request, answer):
        headers = {name: value for name, value in answer(request).headers.items() if name == "Set-Cookie"}
        return replace(answer(replace(request, method="GET", body=b"")), headers=headers)

    faults.set(in_place, fault.is_post)
    signed_in(site).confirm_session()
    failure(SignInRefusedError, signed_in, replace(site, password="wrong"))


@pytest.mark.parametrize(
    "field",
    [
        "<textarea name='t' placeholder='Текст сообщения'></textarea>",
        "<label><textarea name='t'></textarea> Текст сообщения:</label>",
    ],
)
def test_a_field_is_found_by_its_caption(field):
    form = parse(f"<form><textarea name='a'></textarea>{field}<textarea name='b'></textarea></form>")
    assert control_for(form, "textarea", "Текст сообщения:")["name"] == "t"


@pytest.mark.parametrize(
    "button",
    [
        """<input type="button" value="Войти" onclick="__doPostBack('go','')">""",
        """<a href='javascript:WebForm_DoPostBackWithOptions(new WebForm_PostBackOptions("go", ""))'>Войти</a>""",
    ],
)
def test_a_sign_in_by_labels_and_a_post_back(button):
    html = parse(
        f"<form>Логин: <input name='u'><input name='trap'>Пароль: <input type=password name='p'>{button}</form>"
    )
    assert sign_in_form(html, "gm", "word").encoded("utf-8") == b"trap=&u=gm&p=word&__EVENTTARGET=go"

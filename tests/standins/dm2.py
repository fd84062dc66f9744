"""A stand-in for dm.am as it is today. Its visible words are the site's; its markup beyond known classes is made up."""

import re
from dataclasses import dataclass
from html import escape, unescape
from urllib.parse import parse_qsl
from zoneinfo import ZoneInfo

from roundkeeper.demo.forum.rendering import render
from roundkeeper.demo.forum.server import Reply

MOSCOW = ZoneInfo("Europe/Moscow")
COOKIE = ".DMAUTH"
VIEWSTATE = "dDwtMTA4MzE0MjEwNTs7Pg4dDwtMTA4MzE0Mj+/=="
FIELD = "ctl00$Main$"


def room_url(url, board, room):
    """Games and rooms are numbered in the order they were added."""
    return f"{url}/Session.aspx?module={module(board, board.rooms[room].game)}&room={list(board.rooms).index(room) + 1}"


def discussion_url(url, board, game):
    return f"{url}/Comments.aspx?contentId={module(board, game)}&contentType=1"


def module(board, game):
    return list(board.games).index(game) + 1


@dataclass
class Dm2:
    """An engine for `serve`."""

    fixed_size: int | None = None  # ignore `pagesize`
    message_first: bool = False  # the master message stands before the rolls

    def __call__(self, board, request):
        signed_in = request.cookie(COOKIE) in board.sessions
        form = dict(parse_qsl(request.body.decode()))
        if request.method == "POST" and form.get("__VIEWSTATE") != VIEWSTATE:
            return Reply(500, b"<html><body>Validation of viewstate MAC failed.</body></html>")
        if f"{FIELD}btnEnter" in form:
            return _sign_in(board, form)
        if request.path == "/Session.aspx":
            return self._room(board, request, form, signed_in)
        if request.path == "/Comments.aspx":
            return self._discussion(board, request, signed_in)
        return _page("Главная", "", signed_in) if request.path == "/" else Reply(404)

    def _room(self, board, request, form, signed_in):
        room_id = list(board.rooms)[int(request.query["room"]) - 1]
        room, path = board.rooms[room_id], room_url("", board, room_id)
        if room.closed and not signed_in:
            return _page("Ошибка", '<span class="lightbg">У Вас нет доступа в эту комнату.</span>', signed_in)
        notice = ""
        if signed_in and f"{FIELD}btnSend" in form and not room.locked:
            text = form.get(f"{FIELD}tbText", "").replace("\r\n", "\n")
            character = None if form[f"{FIELD}ddlWho"] == "0" else "Трактирщик"
            if not any(post.text == text and post.character == character for post in room.posts):
                board.add_post(room_id, character, text=text)
                return Reply(302, headers={"Location": path})
            notice = "<span>Ошибка добавления сообщения. Возможно, это сообщение-дубликат?</span>"
        numbered, pager = self._cut(room.posts, request, path, opens_last=True)
        posts = "".join(self._post(board, entry, number, signed_in) for number, entry in numbered)
        reply = '<span class="lightbg">Игра заморожена.</span>' if room.locked else _REPLY
        body = f"{pager}{posts or 'Не было ни одного хода.'}<div><a href='#top'>Вверх</a></div>{pager}{notice}"
        return _page(f"Мост | ходы игроков | {escape(room.title)}", body + reply * signed_in, signed_in, path)

    def _discussion(self, board, request, signed_in):
        name = list(board.games)[int(request.query["contentId"]) - 1]
        game = board.games[name]
        numbered, pager = self._cut(game.comments, request, discussion_url("", board, name), opens_last=False)
        comments = "".join(
            f'<div class="commentItem"><div class="dmtxt"><div class="p">{_html(entry.text, signed_in)}</div></div>'
            f'<div>Автор: <a href="Cabinet.aspx">{escape(entry.player)}</a> [offline] '
            f"({'DungeonMaster' if entry.player == game.master else 'Мира Вереск'}), {_time(entry.at)} "
            f'<span class="comment">{number}</span></div></div>'
            for number, entry in numbered
        )
        return _page("Обсуждение игры", pager + (comments or "Нет комментариев."), signed_in)

    def _cut(self, entries, request, path, *, opens_last):
        size = self.fixed_size or int(request.query.get("pagesize", 20))
        pages = max(1, -(-len(entries) // size))
        page = int(request.query.get("page", pages if opens_last else 1))
        linked = sorted({1, page - 1, page + 1, pages} & set(range(1, pages + 1)) - {page})
        pager = " ".join(f'<a href="{escape(path)}&amp;page={n}&amp;pagesize={size}">{n}</a>' for n in linked)
        start = (page - 1) * size
        return list(enumerate(entries[start : start + size], start + 1)), f"<div>{pager}</div>"

    def _post(self, board, entry, number, signed_in):
        title = entry.character or ("DungeonMaster" if entry.player == board.master else "Assistant")
        rating = '<a href="Vote.aspx">+</a> <a>=</a> <a>-</a>' if signed_in and entry.player != board.master else ""
        parts = [_rolls([roll for roll in entry.rolls if signed_in or not roll.hidden])]
        if entry.comment:
            parts.append(f'<div class="p postcomment">{_html(entry.comment, signed_in)}</div>')
        if entry.master_message and signed_in:
            message = f'<div class="p"><b>Сообщение мастеру:</b><br />{_html(entry.master_message, signed_in)}</div>'
            parts.insert(0 if self.message_first else len(parts), message)
        if entry.edited:
            parts.append(f'<div class="p comment">Отредактировано {_time(entry.edited).replace(" ", " в ")}</div>')
        controls = (
            f'<a href="Edit.aspx?post={number}">Редактировать</a> <a href="Delete.aspx?post={number}">Удалить</a>'
        )
        return (
            f'<div class="commentItem"><table><tr><td class="firstrow"><span class="gray6">{escape(title)}</span><br />'
            f'<a href="Cabinet.aspx">{escape(entry.player)}</a><br /><img src="/portrait.jpg" alt="Портрет" /><br />'
            f'{_time(entry.at)}<br />{rating}</td><td class="secondrow">&nbsp;</td><td class="thirdrow">'
            f'<div class="dmtxt"><div class="p">{_html(entry.text, signed_in)}</div>{"".join(parts)}</div>'
            f'<div>{controls * signed_in}</div><span class="comment">{number}</span></td></tr></table></div>'
        )


dm2 = Dm2()


def copied(html):
    """Roughly what a browser puts on the clipboard for a whole page."""
    html = re.sub(r"(?s)<(head|select|textarea)\b.*?</\1>", "", html)
    text = unescape(re.sub(r"<[^>]*>", "", re.sub(r"<br />|</?(?:div|td|h1)\b[^>]*>", "\n", html)))
    return "\n".join(line for line in text.split("\n") if line.strip())


_REPLY = (
    f'<table><tr><td>От лица:</td><td><select name="{FIELD}ddlWho"><option value="7" selected>Трактирщик</option>'
    '<option value="0">DungeonMaster</option></select></td></tr>'
    f'<tr><td>Текст сообщения:</td><td><textarea name="{FIELD}tbText"></textarea></td></tr>'
    f'<tr><td>Броски кубиков:</td><td><input type="submit" name="{FIELD}btnDice" value="Добавить" /></td></tr>'
    f'<tr><td>Комментарий:</td><td><textarea name="{FIELD}tbComment"></textarea></td></tr></table>'
    f'<input type="submit" name="{FIELD}btnSend" value="Отправить" />'
)
_SIGN_IN = (
    f'<div>Логин <input name="{FIELD}tbName" /> Пароль <input type="password" name="{FIELD}tbWord" />'
    f'<input type="submit" name="{FIELD}btnEnter" value="Войти" /></div>'
)


def _sign_in(board, form):
    if (form.get(f"{FIELD}tbName"), form.get(f"{FIELD}tbWord")) != (board.login, board.password):
        return _page("Вход", "Неверное имя или пароль, либо пользователь забанен.", signed_in=False)
    return Reply(302, headers={"Location": "/", "Set-Cookie": f"{COOKIE}={board.open_session()}; path=/; HttpOnly"})


def _page(heading, body, signed_in, action="/"):
    menu = '<div><a href="Logout.aspx">Выйти</a></div>' if signed_in else _SIGN_IN
    html = (
        '<!DOCTYPE html><html><head><meta charset="utf-8" /><title>DungeonMaster.ru</title></head><body>'
        f'<form method="post" action="{escape(action)}"><input type="hidden" name="__VIEWSTATE" value="{VIEWSTATE}" />'
        f'<div><input name="search" /><input type="submit" name="btnFind" value="Найти" /></div>{menu}'
        f"<div>Мои игры</div><h1>{heading}</h1>{body}</form></body></html>"
    )
    return Reply(200, html.encode(), {"Content-Type": "text/html; charset=utf-8"})


def _html(bbcode, signed_in):
    def private(names, content):
        return f'<div class="green">{content}</div><div class="small">Получатели: {names}.</div>' * signed_in

    # The site hyphenates long words.
    return render(bbcode, private).replace("стреляет", "стре&shy;ля&shy;ет")


def _rolls(rolls):
    lines = "".join(f'<div class="diceLine">{n}) {_roll(roll)}</div>' for n, roll in enumerate(rolls, 1))
    return f'<div class="diceRollsbg">Результаты бросков:{lines}</div>' if rolls else ""


def _roll(roll):
    bonus = f" {'+' if roll.bonus > 0 else '-'} {abs(roll.bonus)}" if roll.bonus else ""
    faces, several = " + ".join(map(str, roll.faces)), len(roll.faces) > 1
    working = f"({faces}){bonus}" if several and bonus else faces + bonus
    total = f" = <span>{sum(roll.faces) + roll.bonus}</span>" if several or bonus else ""
    return f"{len(roll.faces)}D{roll.sides}{bonus}: {working}{total}" + f" # {escape(roll.comment)}" * bool(
        roll.comment
    )


def _time(moment):
    return f"{moment.astimezone(MOSCOW):%d.%m.%Y %H:%M}"

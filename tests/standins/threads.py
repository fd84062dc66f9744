"""A stand-in for an ordinary forum, in any engine's skin. The board's first room is its one thread."""

import re
import secrets
from dataclasses import dataclass, field
from html import escape
from urllib.parse import parse_qsl, urlsplit
from zoneinfo import ZoneInfo

from roundkeeper.demo.forum.rendering import render
from roundkeeper.demo.forum.server import Reply
from tests.standins.skins import Skin

MOSCOW = ZoneInfo("Europe/Moscow")
TOKEN = "0123456789abcdef0123456789abcdef"


@dataclass
class Threads:
    """An engine for `serve`."""

    skin: Skin
    size: int = 10
    pinned: bool = False  # the first post stands on every page
    flood: bool = False
    captcha: bool = False
    numbers: dict[str, int] = field(default_factory=dict)  # of the board's posts

    def __call__(self, board, request):
        signed_in = request.cookie("session") in board.sessions
        form = dict(parse_qsl(request.body.decode(), encoding=self.skin.encoding))
        if _is_at(request, self.skin.reply):
            return self._reply(board, form, signed_in)
        if _is_at(request, self.skin.sign_in):
            return self._sign_in(board, form)
        if _is_at(request, self.skin.thread):
            return self._thread(board, request, signed_in)
        return self._page("", signed_in, 200 if request.path == "/" else 404)

    def number(self, post):
        return str(self.numbers.setdefault(post, 100 + len(self.numbers)))

    def _thread(self, board, request, signed_in):
        posts = next(iter(board.rooms.values())).posts
        pages = max(1, -(-len(posts) // self.size))
        asked = request.query.get("p") or request.query.get("page") or request.path.partition("page-")[2] or 1
        start = int(request.query.get("start", (int(asked) - 1) * self.size))
        if start >= len(posts) > 0:
            start = 0 if self.skin.past_the_end == "first" else (pages - 1) * self.size
        page = start // self.size + 1
        shown = posts[:1] * (self.pinned and start > 0) + posts[start : start + self.size]
        links = "".join(f'<a href="{self._link(n)}">{n}</a>' for n in {1, page - 1, pages} if 0 < n != page)
        links += self.skin.next.format(self._link(page + 1)) * (page < pages)
        links += f'<a href="{self._link(page)}&amp;watch=topic">Подписаться</a>' * (
            "?" in self.skin.thread and page == 1
        )
        return self._page(links + "".join(self._post(entry, signed_in) for entry in shown), signed_in)

    def _link(self, page):
        address = self.skin.thread + self.skin.page.format(number=page, offset=(page - 1) * self.size)
        return escape(address + f"&sid={secrets.token_hex(16)}" * ("?" in address))

    def _post(self, entry, signed_in):
        message = f"\n[private]Сообщение мастеру: {entry.master_message}[/private]" * bool(entry.master_message)
        text = re.sub(
            rf"(?is)\[{self.skin.inert}\](.*?)\[/{self.skin.inert}\]",
            lambda inert: "[noparse]" + inert[1].replace("[", "[[/noparse][noparse]") + "[/noparse]",
            entry.text,
        )
        body = render(text + message, lambda _, text: self.skin.hide.format(text if signed_in else "Войдите"))
        body = re.sub('<div class="quote">(.*?)</div>', lambda quote: self.skin.quote.format(quote[1]), body)
        player = escape(entry.player)
        edited = self.skin.edited.format(player=player, at=entry.edited.astimezone(MOSCOW)) if entry.edited else ""
        at = entry.at.astimezone(MOSCOW)
        return self.skin.post.format(
            id=self.number(entry.id), player=player, at=at, unix=int(at.timestamp()), body=body, edited=edited
        )

    def _sign_in(self, board, form):
        if (form.get("user"), form.get("word"), form.get("token")) == (board.login, board.password, TOKEN):
            reply = self._page("Сейчас вы будете перенаправлены.", signed_in=False, menu=False)
            reply.headers["Set-Cookie"] = f"session={board.open_session()}; path=/"
            return reply
        return self._page(self._form('<input name="user"><input type="password" name="word">'), signed_in=False)

    def _reply(self, board, form, signed_in):
        if not signed_in:
            return Reply(302, headers={"Location": self.skin.sign_in if "login" in self.skin.sign_in else "/login.php"})
        if form.get("token") == TOKEN and "preview" not in form and not self.flood:
            text = re.sub(r"&#(\d+);", lambda letter: chr(int(letter[1])), form[self.skin.text_field])
            board.add_post(next(iter(board.rooms)), None, text=text.replace("\r\n", "\n"))
            return Reply(302, headers={"Location": self.skin.thread})
        refusal = self.skin.refusal.format("Нельзя писать так часто.") * bool(form)
        fields = f'<textarea name="{self.skin.text_field}"></textarea><input type="submit" name="preview" value="?">'
        return self._page(refusal + self._form(fields), signed_in)

    def _form(self, fields):
        captcha = '<div class="g-recaptcha"></div>' * self.captcha
        token = f'<input type="hidden" name="token" value="{TOKEN}">'
        return f'<form method="post">{token}{fields}{captcha}<input type="submit" name="post" value="Да"></form>'

    def _page(self, body, signed_in, status=200, *, menu=True):
        account = self.skin.signed_in if signed_in else '<a href="/login.php">Вход</a>' * menu
        html = (
            f'<!DOCTYPE html><html data-logged-in="{str(signed_in).lower()}"><head>'
            f'<meta charset="{self.skin.encoding}"></head><body>{account}{body}</body></html>'
        )
        return Reply(status, html.encode(self.skin.encoding, "xmlcharrefreplace"), {"Content-Type": "text/html"})


def _is_at(request, address):
    parts = urlsplit(address)
    return (
        bool(address)
        and request.path.startswith(parts.path)
        and dict(parse_qsl(parts.query)).items() <= request.query.items()
    )

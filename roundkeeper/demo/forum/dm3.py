"""A stand-in for the API of dm.am's next engine."""

import json
import uuid
from bisect import bisect_left
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from roundkeeper.demo.forum.board import Board, Entry, Throw
from roundkeeper.demo.forum.rendering import render
from roundkeeper.demo.forum.server import Reply, Request

Json = dict[str, Any]


def dm3(board: Board, request: Request) -> Reply:
    signed_in = request.cookie("dm_session") in board.sessions
    match request.method, *request.path.strip("/").split("/"):
        case "POST", "v1", "account", "login":
            return _sign_in(board, json.loads(request.body))
        case "GET", "v1", "users", "me", "profile":
            return _json(_user(board.master)) if signed_in else _problem(401, "Unauthorized")
        case "GET", "v1", "games", game, *rest if game in board.games:
            return _game(board, game, rest, request)
        case "GET", "v1", "rooms", room, "posts" if room in board.rooms and (signed_in or not board.rooms[room].closed):
            return _page(board.rooms[room].posts, request, lambda entry: _post(entry, signed_in))
        case "POST", "v1", "rooms", room, "posts" if room in board.rooms:
            return _publish(board, room, json.loads(request.body)) if signed_in else _problem(401, "Unauthorized")
    return _problem(404, "Not found")


def _sign_in(board: Board, body: Json) -> Reply:
    if (body.get("email"), body.get("password")) != (board.login, board.password) or "website" in body:
        return _problem(400, "Validation failed", Password=["Wrong"])
    reply = _json({"user": _user(board.master), "twoFactorRequired": False})
    reply.headers["Set-Cookie"] = f"dm_session={board.open_session()}; Max-Age=31536000; Path=/; HttpOnly"
    return reply


def _game(board: Board, name: str, rest: list[str], request: Request) -> Reply:
    game = board.games[name]
    match rest:
        case []:
            return _json({"resource": {"master": _user(game.master), "assistants": list(map(_user, game.assistants))}})
        case ["rooms"]:
            rooms = [{"id": room, "roomNumber": number} for number, room in enumerate(game.rooms, 1)]
            return _json({"resources": rooms})
        case ["characters"]:
            cast = {post.character: post.player for room in game.rooms for post in board.rooms[room].posts}
            characters = [
                _character(character, npc=player == game.master) | {"author": _user(player), "status": "Active"}
                for character, player in cast.items()
                if character
            ]
            return _json({"resources": characters})
        case ["comments"]:
            return _page(game.comments, request, _comment)
    return _problem(404, "Not found")


def _publish(board: Board, room: str, body: Json) -> Reply:
    text = body.get("gameText", "")
    if board.rooms[room].locked:
        return _problem(403, "Forbidden")
    if len(text.encode("utf-16-le")) > 2 * 50_000:
        return _problem(400, "Validation failed", GameText=["Long"])
    if not text.strip() or "[private" in _html(text, signed_in=True).lower():
        return _problem(400, "Validation failed", GameText=["Invalid"])
    post = board.add_post(room, None, text=text, comment=body.get("metagameText", ""))
    return _json({"resource": next(_post(entry, True) for entry in board.posts(room) if entry.id == post)}, 201)


def _page(entries: list[Entry], request: Request, as_json: Callable[[Entry], Json]) -> Reply:
    skip, take = int(request.query.get("skip", 0)), int(request.query.get("take", 20))
    if not 1 <= take <= 200:
        return _problem(400, "Validation failed", Take=["Invalid"])
    since = request.query.get("createdFromUtc")
    first = bisect_left(entries, datetime.fromisoformat(since), key=lambda entry: entry.at) if since else 0
    total, start = len(entries) - first, first + skip
    found = [as_json(entry) | {"number": n} for n, entry in enumerate(entries[start : start + take], start + 1)]
    paging = {"skip": skip // take * take, "take": take, "total": total, "current": skip // take + 1}
    return _json({"resources": found, "paging": paging | {"pages": -(-total // take)}})


def _post(entry: Entry, signed_in: bool) -> Json:
    message = f"\n[private]{entry.master_message}[/private]" if entry.master_message else ""
    return _without_nulls(
        id=entry.id,
        createdUtc=_time(entry.at),
        author=_user(entry.player),
        character=_character(entry.character) if entry.character else None,
        gameText=_html(entry.text + message, signed_in),
        metagameText=_html(entry.comment, signed_in) or None,
        diceRolls=[_roll(roll) for roll in entry.rolls if signed_in or not roll.hidden],
        edits=[{"id": _guid(entry.id), "modifiedUtc": _time(entry.edited)}] if entry.edited else [],
    )


def _comment(entry: Entry) -> Json:
    return _without_nulls(
        id=entry.id,
        author=_user(entry.player),
        createdUtc=_time(entry.at),
        modifiedUtc=_time(entry.edited) if entry.edited else None,
        text=_html(entry.text, signed_in=False),
    )


def _html(bbcode: str, signed_in: bool) -> str:
    def private(recipients: str, content: str) -> str:
        readers = ", ".join(filter(None, ["DungeonMaster, Assistant", recipients]))
        return f'<span class="private-message" data-recipients="{readers}">{content}</span>' if signed_in else ""

    return render(bbcode, private)


def _roll(roll: Throw) -> Json:
    return _without_nulls(
        rolls=len(roll.faces),
        edges=roll.sides,
        bonus=roll.bonus,
        explosion=0,
        comment=roll.comment or None,
        results=[{"value": face, "critical": face == roll.sides, "exploded": False} for face in roll.faces],
    )


def _user(name: str) -> Json:
    return {"id": _guid(name), "username": name}


def _character(name: str, *, npc: bool = False) -> Json:
    return {"id": _guid(name), "name": name, "isNpc": npc}


def _guid(name: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, name))


def _time(moment: datetime) -> str:
    """With up to seven digits of a second, as .NET writes it."""
    return moment.astimezone(UTC).isoformat().replace("+", "0+" if moment.microsecond else "+")


def _without_nulls(**fields: Any) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _json(body: Json, status: int = 200, kind: str = "application/json") -> Reply:
    return Reply(status, json.dumps(body, ensure_ascii=False).encode(), {"Content-Type": f"{kind}; charset=utf-8"})


def _problem(status: int, title: str, **errors: list[str]) -> Reply:
    return _json({"title": title, "status": status, "errors": errors}, status, "application/problem+json")

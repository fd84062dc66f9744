"""What the GM decided."""

from collections.abc import Sequence
from operator import not_
from typing import Annotated, Any, Literal

from pydantic import Field

from roundkeeper_resolver.records.base import Record
from roundkeeper_resolver.records.fighters import Name, Withdrawal


class _Ruling(Record):
    id: str | None = None  # for `undo`; if left out, its place in the list, from 1
    replaces: list[str] = Field(default=[], exclude_if=not_)  # earlier ones, which return if this is undone


class TurnRuling(_Ruling):
    """A ruling on what a fighter declared. Once their declaration no longer means `basis`, it is only reported."""

    actor: Name
    post: str | None = None
    basis: str | None = None
    counted: str | None = Field(default=None, exclude_if=not_)  # the basis, less words that came too late to count


class Declare(TurnRuling):
    """The GM says what the fighter does, in a player's words or as an action and a target. Their rolls stand."""

    kind: Literal["declare"] = "declare"
    text: str | None = None
    action: str | None = None
    target: Name | None = None
    step: int | None = Field(default=None, ge=1)  # only this step or attack of the turn, from 1
    instead_of: Name | None = Field(default=None, exclude_if=not_)  # of the step's several targets; the others stay


class Accept(TurnRuling):
    """The player's latest word stands, though they have rolled."""

    kind: Literal["accept"] = "accept"


class Void(TurnRuling):
    """The turn, or one step of it, has no effect and is not awaited."""

    kind: Literal["void"] = "void"
    step: int | None = Field(default=None, ge=1)


class Enter(TurnRuling):
    """The GM enters how a step ends. `fields` are set on the target, or on the actor if there is none."""

    kind: Literal["outcome"] = "outcome"
    step: int | None = Field(default=None, ge=1)
    target: Name | None = None
    success: bool | None = None
    check: int | None = None  # the difficulty that the actor's roll must exceed
    damage: int | str | None = None  # points, or dice to draw
    fields: dict[str, Any] = {}
    text: str = ""  # the GM's public words for it


class Withdraw(TurnRuling):
    """The fighter is out and has not fallen: in place of their turn, or once the round has been played."""

    kind: Literal["withdraw"] = "withdraw"
    how: Withdrawal = "surrendered"
    when: Literal["start", "end"] = "start"


class Redeclare(_Ruling):
    """The fighter's posts up to and including `post` are set aside, rolls and all, and they declare anew."""

    kind: Literal["redeclare"] = "redeclare"
    actor: Name
    post: str
    keep_answers: bool = Field(default=False, exclude_if=lambda value: not value)  # their defences and saves stand


class Draw(_Ruling):
    """Settles the rolls that a fighter owes: draw them, count them as failed, or waive them."""

    kind: Literal["draw"] = "draw"
    actor: Name
    how: Literal["roll", "fail", "waive"] = "roll"


class Announce(_Ruling):
    """An NPC's turn for the NEXT round, in a player's words. The summary tells its attacks."""

    kind: Literal["announce"] = "announce"
    actor: Name
    text: str


class Dismiss(_Ruling):
    kind: Literal["dismiss"] = "dismiss"
    finding: str


class Alias(_Ruling):
    kind: Literal["alias"] = "alias"
    actor: Name
    word: Name


class Link(_Ruling):
    """Posts by this character or account are the fighter's from now on. With `post`, only that one is."""

    kind: Literal["link"] = "link"
    actor: Name
    author: Name
    post: str | None = None


class Change(_Ruling):
    """Sets a fighter's fields at the round's start, or after everything else has happened."""

    kind: Literal["change"] = "change"
    actor: Name
    fields: dict[str, Any]
    when: Literal["start", "end"] = "start"
    # With `absent`: the fighter's posts so far. A later one tells that the player is back.
    seen: list[str] | None = Field(default=None, exclude_if=lambda seen: seen is None)


class Rename(_Ruling):
    """The same fighter under another name. With `swap`, whoever has that name takes the old one."""

    kind: Literal["rename"] = "rename"
    actor: Name
    name: Name
    swap: bool = False


class Join(_Ruling):
    kind: Literal["join"] = "join"
    fighter: dict[str, Any]


class Leave(_Ruling):
    kind: Literal["leave"] = "leave"
    actor: Name


class SetOptions(_Ruling):
    """Sets options from this round on. A table, such as `covers`, is added to, and null takes an entry out."""

    kind: Literal["options"] = "options"
    fields: dict[str, Any]


class Finish(_Ruling):
    """The fight ends with this round, whoever still stands. With no `winner`, nobody has won."""

    kind: Literal["finish"] = "finish"
    winner: Name | None = None


class Undo(_Ruling):
    kind: Literal["undo"] = "undo"
    ruling: str


Ruling = Annotated[
    Declare
    | Accept
    | Void
    | Enter
    | Withdraw
    | Redeclare
    | Draw
    | Announce
    | Dismiss
    | Alias
    | Link
    | Change
    | Rename
    | Join
    | Leave
    | SetOptions
    | Finish
    | Undo,
    Field(discriminator="kind"),
]


def in_force(rulings: Sequence[Ruling]) -> list[Ruling]:
    """The rulings that were neither undone nor replaced, each with its id."""
    standing = not_undone(rulings)
    replaced = {old for ruling in standing for old in ruling.replaces}
    return [ruling for ruling in standing if ruling.id not in replaced]


def not_undone(rulings: Sequence[Ruling]) -> list[Ruling]:
    """Each with its id. An undo can itself be undone."""
    undone: set[str] = set()
    kept: list[Ruling] = []
    for place, ruling in reversed(list(enumerate(rulings, 1))):
        ruling_id = ruling.id or str(place)
        if ruling_id in undone:
            continue
        if isinstance(ruling, Undo):
            undone.add(ruling.ruling)
        else:
            kept.append(ruling.model_copy(update={"id": ruling_id}))
    return kept[::-1]


def with_options(options: dict[str, Any], rulings: Sequence[Ruling]) -> dict[str, Any]:
    merged = dict(options)
    for ruling in in_force(rulings):
        if isinstance(ruling, SetOptions):
            merged = merged_options(merged, ruling.fields)
    return merged


def merged_options(options: dict[str, Any], later: dict[str, Any]) -> dict[str, Any]:
    tables = {key: old for key, old in options.items() if isinstance(old, dict) and isinstance(later.get(key), dict)}
    return options | later | {key: old | later[key] for key, old in tables.items()}

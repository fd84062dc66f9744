"""Works out from a rulebook what its fighters' health is."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from roundkeeper_resolver.rulesets.portrayal import Fields, Health
from roundkeeper_resolver.rulesets.rulebook.book import Book, FighterField
from roundkeeper_resolver.rulesets.rulebook.effects.scope import Scope
from roundkeeper_resolver.rulesets.rulebook.effects.state import State
from roundkeeper_resolver.rulesets.rulebook.formulas.tree import Comparison, Constant, Logic, Name, Node, Unary, key_of
from roundkeeper_resolver.rulesets.rulebook.formulas.values import FormulaError, number
from roundkeeper_resolver.rulesets.rulebook.names import names_of

# For rules that do not say when a fighter is out.
_HEALTH = re.compile(r"hp|health|life|hit_points|хп|оз|хиты|жизнь|жизни|здоровье|очки_(здоровья|жизни)")
_MOST = re.compile(r"(?:max|макс)[^_]*_(.+)|(.+)_(?:max|макс)[^_]*")
_OUT_OF = re.compile(r"(-?[0-9]{1,9}) *(?:/|из|of) *([0-9]{1,9})")
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}


@dataclass(frozen=True)
class _Limit:
    """A fighter is out once `field sign bound` holds."""

    field: FighterField
    sign: str
    bound: Node


def health_of(book: Book, fighter: Fields, options: Fields) -> Health | None:
    if limit := _limit_of(book):
        with suppress(FormulaError):
            return _measured(book, limit, fighter, options)
    if book.out_when:
        return None
    if named := _named_as_health(book, fighter):
        return named
    if not _falls_at_one_blow(book):
        return None
    armor = next((field.name for field in book.field if field.event == "armor"), None)
    return Health(armor, fighter.get(armor or "", 0), 1, 1, "one_blow")


@lru_cache(maxsize=64)
def _limit_of(book: Book) -> _Limit | None:
    """Of several ways to be put out, the one that is named as health, or else the first."""
    limits = list(_limits(book, book.out_when.tree)) if book.out_when else []
    named = (limit for limit in limits if any(map(_HEALTH.fullmatch, limit.field.keys)))
    return next(named, None) or next(iter(limits), None)


def _limits(book: Book, condition: Node) -> Iterator[_Limit]:
    match condition:
        case Logic(operands):
            for operand in operands:
                yield from _limits(book, operand)
        case Unary("not", operand) if field := _field(book, operand):
            yield _Limit(field, "<=", Constant(0))
        case Comparison((first, second), (sign,)) if sign in _MIRRORED:
            sides = [(_field(book, first), sign, second), (_field(book, second), _MIRRORED[sign], first)]
            found = [_Limit(field, way, bound) for field, way, bound in sides if field]
            # In «стойкость <= раны» it is the wounds that play changes.
            yield from sorted(found, key=lambda limit: limit.field.name not in _changed_fields(book))[:1]


def _measured(book: Book, limit: _Limit, fighter: Fields, options: Fields) -> Health | None:
    def worked_out(node: Node) -> int:
        if isinstance(node, Constant):
            return int(number(node.value))
        return int(number(Scope(State(book, [fighter], options, 1), fighter["name"]).value(node)))

    field, value = limit.field, fighter.get(limit.field.name)
    if not isinstance(value, int):
        return None
    bound = worked_out(limit.bound) + {"<": -1, ">": 1}.get(limit.sign, 0)
    least = worked_out(field.min.tree) if field.min else 0
    if limit.sign.startswith(">") or (limit.sign == "==" and bound > least and value <= bound):
        full = max(bound - min(max(least, 0), value), 1)
        return Health(field.name, value, max(bound - value, 0), full, "up", bound)
    # A constant `max` may be there only to catch a slip of the pen.
    is_full = field.max and (not isinstance(field.max.tree, Constant) or _starts_at_max(field))
    beside = fighter.get(_most_field(book, tuple(fighter), field.name))
    most = worked_out(field.max.tree) if field.max and is_full else _whole(beside)
    return Health(field.name, value, max(value - bound, 0), None if most is None else most - bound, limit=bound)


def _starts_at_max(field: FighterField) -> bool:
    return bool(field.default and field.max and field.default.text == field.max.text)


def _named_as_health(book: Book, fighter: Fields) -> Health | None:
    for name, most in _health_fields(book, tuple(fighter)):
        if type(value := fighter[name]) is int:
            return Health(name, value, max(value, 0), _whole(fighter.get(most)))
        if both := _OUT_OF.fullmatch(str(value)):
            return Health(name, int(both[1]), max(int(both[1]), 0), int(both[2]))
    return None


def _whole(value: object) -> int | None:
    return value if type(value) is int else None


@lru_cache(maxsize=256)
def _health_fields(book: Book, present: tuple[str, ...]) -> list[tuple[str, str]]:
    """Those that are named as health, each with the field of its most."""
    names = (name for key, name in _field_names(book, present).items() if _HEALTH.fullmatch(key) and name in present)
    return [(name, _most_field(book, present, name)) for name in names]


@lru_cache(maxsize=256)
def _most_field(book: Book, present: tuple[str, ...], field: str) -> str:
    """«Макс. хиты» beside «Хиты», or empty."""
    names = _field_names(book, present)
    words = ((_MOST.fullmatch(key), name) for key, name in names.items())
    return next((name for most, name in words if most and names.get(most[1] or most[2]) == field), "")


def _field_names(book: Book, present: tuple[str, ...] = ()) -> dict[str, str]:
    """By every word for each. `present` are a fighter's, of which some may be the GM's own."""
    own = {key_of(name): name for name in present} if book.own_fields else {}
    return own | {key: field.name for field in book.field for key in field.keys}


def _field(book: Book, node: Node) -> FighterField | None:
    meaning = names_of(book).meanings.get(node.key) if isinstance(node, Name) and node.owner is None else None
    field = meaning.entry if meaning else None
    return field if isinstance(field, FighterField) and field.kind == "number" else None


def _subjects(book: Book) -> Iterator[Name]:
    steps = (*book.action, *book.step, *book.trigger)
    return (effect.subject for step in steps for result in step.results for effect in result.do)


def _changed_fields(book: Book) -> set[str]:
    names = _field_names(book)
    return {names.get(subject.key, "") for subject in _subjects(book)}


@lru_cache(maxsize=64)
def _falls_at_one_blow(book: Book) -> bool:
    """Actions put others out, and wear down nothing of theirs on the way."""
    meanings, fields = names_of(book).meanings, _field_names(book)
    others = [meanings[subject.key] for subject in _subjects(book) if subject.owner and subject.key in meanings]
    effects = (effect for step in (*book.action, *book.step) for result in step.results for effect in result.do)
    wears = any(one.sign != "=" and one.subject.owner and one.subject.key in fields for one in effects)
    return not wears and any(meaning.name == "out" for meaning in others)

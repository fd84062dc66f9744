"""What each name in a formula reads. That is settled once, when the formula is compiled."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Protocol

from roundkeeper_resolver.rulesets.rulebook.book import Book, Derived, FighterField, Setting, Status
from roundkeeper_resolver.rulesets.rulebook.effects.state import mark_key, status_key
from roundkeeper_resolver.rulesets.rulebook.formulas.tree import Name, key_of
from roundkeeper_resolver.rulesets.rulebook.formulas.values import FormulaError, Listed, Person, Rolled, Value
from roundkeeper_resolver.rulesets.rulebook.names import Meaning, names_of

if TYPE_CHECKING:
    from roundkeeper_resolver.rulesets.rulebook.effects.scope import Scope

Reader = Callable[["Scope"], Value]


class _OfFighter(Protocol):
    def __call__(self, scope: "Scope", fighter: str = "", /) -> Value:
        """The actor's, unless a fighter is given."""


def reader_of(book: Book, name: Name, owner: Reader | None, *, quiet: bool) -> Reader:
    """`quiet`: nothing is told, so it does not matter what is secret."""
    meaning = names_of(book).meanings.get(name.key)
    of_fighter = _of_fighter(name, meaning, quiet=quiet)
    if owner:
        return _owned(of_fighter, owner)
    if meaning is None:
        key = name.key
        return lambda scope: scope.remembered(scope.variables[key]) if key in scope.variables else of_fighter(scope)
    if meaning.kind == "choice":
        return lambda scope: scope.choices.get(meaning.name, False)
    if meaning.kind == "option" and isinstance(option := meaning.entry, Setting):
        return lambda scope: _typed(scope, option, scope.state.options.get(option.name, 0))
    if meaning.name in ("roll", "natural") and meaning.kind == "moment":
        return partial(_roll, name, meaning.name == "natural")
    if meaning.kind == "moment":
        return _MOMENT[meaning.name]
    if meaning.name == "action":
        return lambda scope: _action(scope, scope.action) if scope.action else of_fighter(scope)
    return of_fighter


def _owned(of_fighter: _OfFighter, owner: Reader) -> Reader:
    def of_each(scope: "Scope", value: Value) -> Value:
        if isinstance(value, list):
            return _counted(scope, [of_each(scope, each) for each in value])
        return of_fighter(scope, scope.fighter(value)) if value else 0

    def read(scope: "Scope") -> Value:
        value = owner(scope)
        return of_fighter(scope, value) if type(value) is Person and value else of_each(scope, value)

    return read


def _of_fighter(name: Name, meaning: Meaning | None, *, quiet: bool) -> _OfFighter:
    if meaning is None:
        return partial(_own_field, name)
    entry = meaning.entry
    if isinstance(entry, Derived):
        tree = entry.formula.tree
        size = len(list(tree.walk())) if quiet else 0
        return lambda scope, fighter="": scope.derived(tree, fighter or scope.me, size)
    if isinstance(entry, FighterField):
        return _stored(entry.name, None if quiet else entry, entry if entry.values or entry.kind == "dice" else None)
    if isinstance(entry, Status):
        return _stored(status_key(entry.name), None if quiet else entry, None)
    if meaning.kind == "mark":
        key = mark_key(meaning.name)
        return lambda scope, fighter="": scope.state.rows[fighter or scope.me].get(key, 0)
    return partial(_built_in, name, meaning.name)


def _stored(key: str, noted: FighterField | Status | None, typed: FighterField | None) -> _OfFighter:
    def read(scope: "Scope", fighter: str = "") -> Value:
        if noted:
            scope.note(fighter or scope.me, noted.public)
        value: Value | None = scope.state.seen[fighter or scope.me].get(key)
        value = 0 if value is None else value
        return _typed(scope, typed, value) if typed else value

    return read


def _own_field(name: Name, scope: "Scope", fighter: str = "") -> Value:
    state, fighter = scope.state, fighter or scope.me
    if not (key := scope.own_field(name, fighter)):
        raise FormulaError("unknown_in_play", name=name.word)
    is_kept = name.key in map(key_of, state.options.get("secret_fields", ()))
    scope.note(fighter, False if is_kept else "players")
    return state.read(fighter, key) or 0


def _built_in(name: Name, meant: str, scope: "Scope", fighter: str = "") -> Value:
    state, fighter = scope.state, fighter or scope.me
    action, target = state.declared.get(fighter, ("", None))
    match meant:
        case "name":
            return Person(fighter)
        case "side":
            return state.team(fighter)
        case "npc" | "out" | "withdrew":
            return bool(state.read(fighter, meant))
        case "action" | "last_action":
            return _action(scope, action if meant == "action" else state.last_action.get(fighter, ""))
        case "target":
            return Person(target) if target else 0
        case "enemies" | "allies":
            others = (each for each in state.listed if each != fighter and state.stands(each))
            team = state.team(fighter)
            return _counted(scope, [Person(one) for one in others if (state.team(one) == team) == (meant == "allies")])
    raise FormulaError("unknown_in_play", name=name.word)


def _action(scope: "Scope", name: str) -> Value:
    action = scope.state.book.action_named.get(name)
    return Listed(name, [action.label]) if action else name


def _typed(scope: "Scope", setting: Setting, value: Value) -> Value:
    if setting.kind == "dice":
        return scope.thrown(str(value))
    return Listed(str(value), setting.values.get(str(value), [])) if setting.values else value


def _roll(name: Name, is_natural: bool, scope: "Scope") -> Value:
    if scope.last_roll is None:
        raise FormulaError("no_roll_yet", name=name.word)
    roll = scope.remembered(scope.last_roll)
    return sum(roll.faces) if is_natural and isinstance(roll, Rolled) else roll


def _loss(scope: "Scope") -> Value:
    if scope.target and scope.state.keeps_losses:
        scope.note(scope.target, "players")
    return scope.loss


def _those(scope: "Scope", *, standing: bool) -> Value:
    return _counted(scope, [Person(name) for name in scope.state.listed if scope.state.stands(name) == standing])


def _counted(scope: "Scope", items: list[Value]) -> Value:
    """Where terms are not counted one by one, lists still are: «враги.враги.враги» must stop."""
    if scope.state.quiet:
        scope.spend(len(items))
    return items


_MOMENT: dict[str, Reader] = {
    "me": lambda scope: Person(scope.me),
    "target": lambda scope: Person(scope.target) if scope.target else 0,
    "targets": lambda scope: [Person(name) for name in scope.targets],
    "source": lambda scope: Person(scope.source) if scope.source else 0,
    "number": lambda scope: scope.number,
    "result": lambda scope: scope.result,
    "loss": _loss,
    "ruled": lambda scope: scope.ruled,
    "round": lambda scope: scope.state.round,
    "everyone": partial(_those, standing=True),
    "fallen": partial(_those, standing=False),
    "yes": lambda _: True,
    "no": lambda _: False,
}

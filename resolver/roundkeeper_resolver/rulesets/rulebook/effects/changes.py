"""Carries out one effect, within the fields' bounds, and notes who was hurt and who is out."""

from dataclasses import dataclass
from typing import Any, Literal

from roundkeeper_resolver.dice import parse_dice
from roundkeeper_resolver.rulesets.rulebook.book import FighterField
from roundkeeper_resolver.rulesets.rulebook.effects.scope import Basis, Scope, Worked
from roundkeeper_resolver.rulesets.rulebook.effects.state import State, mark_key, status_key
from roundkeeper_resolver.rulesets.rulebook.formulas.terms import Piece, Terms, shown
from roundkeeper_resolver.rulesets.rulebook.formulas.tree import Effect, Name
from roundkeeper_resolver.rulesets.rulebook.formulas.values import FormulaError, Listed, Tally, Value, number, same
from roundkeeper_resolver.rulesets.rulebook.names import Meaning, names_of

LONGEST_STATUS = 1000


@dataclass(slots=True)
class Happening:
    moment: Literal["hurt", "out"]
    fighter: str
    source: str | None
    field: str = ""
    loss: int = 0


@dataclass(frozen=True, slots=True)
class Sum:
    """For the trace."""

    fighter: str | None
    label: str
    pieces: list[Piece]
    basis: Basis


class Changer:
    def __init__(self, state: State) -> None:
        self._state, self._meanings = state, names_of(state.book).meanings
        self.happenings: list[Happening] = []
        self.falls_to_come: list[Happening] = []  # while all act at once, nobody is out before all have acted
        self.unsettled: dict[str, str | None] = {}  # those who were changed while all act at once, and by whom

    def apply(self, effect: Effect, worked: Worked, scope: Scope, *, traced: bool) -> list[Sum]:
        subject = effect.subject
        meaning = self._meanings.get(subject.key)
        if subject.owner is None and meaning and meaning.name == "target":
            scope.target = scope.fighter(worked.value)
            return []
        if subject.owner is None and meaning is None and not scope.own_field(subject, scope.me):
            return self._set_variable(effect, worked, scope, traced=traced)
        owners = scope.value(subject.owner) if subject.owner else scope.me
        if not isinstance(owners, list):
            return self._change(scope.fighter(owners), meaning, effect, worked, scope, traced) if owners else []
        names = [scope.fighter(each) for each in owners if each]
        return [each for name in names for each in self._change(name, meaning, effect, worked, scope, traced)]

    def settle(self, name: str, source: str | None) -> list[Sum]:
        """Brings the fighter's numbers within their bounds, and puts them out if the rules say so."""
        state, scope = self._state, Scope(self._state, name)
        cut = []
        for field in state.book.bounded_fields:
            if (value := within(field, state.read(name, field.name), scope)) is not None:
                label = Name(field.label, field.keys[0])
                before = scope.read(label)
                cut.append(
                    Sum(name, scope.label(label), [*shown(before.value), ("text", " → "), *shown(value)], before.basis)
                )
                state.write(name, field.name, value)
        if state.book.out_when and state.stands(name) and scope.value(state.book.out_when.tree):
            state.write(name, "out", True)
            self.happenings.append(Happening("out", name, source))
        return cut

    def _set_variable(self, effect: Effect, worked: Worked, scope: Scope, *, traced: bool) -> list[Sum]:
        subject, value, basis = effect.subject, worked.value, worked.basis
        if effect.sign != "=":
            old = scope.work_out(subject)
            value, basis = _added(old.value, effect.sign, value), basis | old.basis if old.basis else basis
        scope.variables[subject.key] = value, basis
        if not traced or isinstance(value, bool) or not worked.tree.children():
            return []
        pieces = scope.pieces(worked) if effect.sign == "=" else _shifted(old.value, effect, worked, value, scope)
        return [Sum(None, scope.label(subject), pieces, basis)] if ("text", " = ") in pieces and value else []

    def _change(
        self, name: str, meaning: Meaning | None, effect: Effect, worked: Worked, scope: Scope, traced: bool
    ) -> list[Sum]:
        state, key = self._state, self._key(name, meaning, effect.subject, scope)
        state.spend(10)
        old = state.latest(name, key)
        if meaning and meaning.kind == "mark":
            state.write(name, key, _marked(old, effect.sign, worked.value, scope.me))
            return []
        value = worked.value if effect.sign == "=" else _added(old, effect.sign, worked.value)
        if key in ("out", "withdrew"):
            self._put_out(name, key, scope.me, out=bool(value))
            return []
        state.write(name, key, new := _stored(meaning, value))
        if not state.all_at_once and meaning and isinstance(meaning.entry, FighterField):
            bounded = within(meaning.entry, number(new), Scope(state, name)) if meaning.entry.kind == "number" else None
            new = new if bounded is None else bounded
        if isinstance(new, int) and isinstance(old, int) and new < old and not key.startswith(":"):
            self.happenings.append(Happening("hurt", name, scope.me, key, old - new))
        self._changed(name, scope.me)
        if traced and (new != old or (effect.sign != "=" and worked.value)):
            pieces = scope.pieces(worked) if effect.sign == "=" else _shifted(old, effect, worked, value, scope)
            pieces += [("text", " → "), *shown(new)] if isinstance(new, int) and new != value else []
            own = Scope(state, name)
            if not (meaning and isinstance(meaning.entry, FighterField) and meaning.entry.kind == "dice"):
                own.read(Name(effect.subject.word, effect.subject.key))
            return [Sum(name, scope.label(effect.subject), pieces, worked.basis | own.basis)]
        return []

    def _key(self, name: str, meaning: Meaning | None, subject: Name, scope: Scope) -> str:
        if meaning is None and (own := scope.own_field(subject, name)):
            return own
        if meaning and (meaning.kind == "field" or meaning.name in ("out", "withdrew")):
            return meaning.name
        if meaning and meaning.kind in ("status", "mark"):
            return (status_key if meaning.kind == "status" else mark_key)(meaning.name)
        raise FormulaError("cannot_set", name=subject.word)

    def _put_out(self, name: str, key: str, source: str, *, out: bool) -> None:
        if out and not self._state.latest(name, "out"):
            due = self.falls_to_come if self._state.all_at_once else self.happenings
            due.append(Happening("out", name, source))
        self._state.write(name, "out", out)
        self._state.write(name, "withdrew", "surrendered" if out and key == "withdrew" else None)

    def _changed(self, name: str, source: str) -> None:
        if self._state.all_at_once:
            self.unsettled[name] = source
        else:
            self.settle(name, source)


def within(field: FighterField, value: int, scope: Scope) -> int | None:
    """The bound that the value has passed, if it has."""
    if field.min and value < (least := number(scope.value(field.min.tree))):
        return int(least)
    if field.max and value > (most := number(scope.value(field.max.tree))):
        return int(most)
    return None


def _added(old: Value, sign: str, amount: Value) -> int:
    return number(number(old) + number(amount) if sign == "+=" else number(old) - number(amount))


def _marked(old: Any, sign: str, value: Value, by: str) -> Value:
    if sign == "=" and not (value and isinstance(value, int)):
        return value
    shares = old.shares if sign != "=" and isinstance(old, Tally) else ()
    return Tally([*shares, (by, -number(value) if sign == "-=" else int(number(value)))])


def _stored(meaning: Meaning | None, value: Value) -> int | str:
    """The value as a roster would have it."""
    field = meaning.entry if meaning else None
    if meaning and meaning.kind == "status":
        return min(max(int(number(value)), 0), LONGEST_STATUS)
    if not isinstance(field, FighterField):
        return str(value) if isinstance(value, str) else int(number(value))
    if field.kind in ("number", "flag"):
        return int(number(value)) if field.kind == "number" else bool(value)
    text = "" if not value and field.kind == "text" else str(value) if isinstance(value, str) else str(number(value))
    listed = (name for name, spellings in field.values.items() if same(Listed(name, spellings), value))
    is_dice = parse_dice(text) or text.isdecimal()
    if (field.values and not (text := next(listed, ""))) or (field.kind == "dice" and not is_dice):
        raise FormulaError("unfit_value", name=field.label, value=str(value)[:60])
    return text


def _shifted(old: Value, effect: Effect, worked: Worked, new: Value, scope: Scope) -> list[Piece]:
    """«15 − 8 урон = 7»."""
    amount = Terms(worked.values, scope.label, scope.me).after_a_sign(worked.tree)
    return [*shown(old), ("text", " + " if effect.sign == "+=" else " − "), *amount, ("text", " = "), *shown(new)]

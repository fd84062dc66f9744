"""The moment of a round at which a formula is worked out: who acts, on whom, and with what dice and variables."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import IntFlag

from roundkeeper_resolver.dice import parse_dice
from roundkeeper_resolver.rulesets.rulebook.effects.lookups import look_up
from roundkeeper_resolver.rulesets.rulebook.effects.readers import Reader, reader_of
from roundkeeper_resolver.rulesets.rulebook.effects.state import State
from roundkeeper_resolver.rulesets.rulebook.formulas.evaluation import Compiler
from roundkeeper_resolver.rulesets.rulebook.formulas.terms import Piece, Terms
from roundkeeper_resolver.rulesets.rulebook.formulas.tree import Call, Name, Node, key_of
from roundkeeper_resolver.rulesets.rulebook.formulas.values import FormulaError, Rolled, Value, require_dice
from roundkeeper_resolver.rulesets.rulebook.names import names_of

DEEPEST_VALUE = 8


class Basis(IntFlag):
    """What a value was worked out from."""

    NOTHING = 0
    SECRET = 1  # a figure that players may not know, however many variables ago
    BARE_SECRET = 2  # such a figure itself
    NO_ROLL = 4  # a roll that the GM's ruling stood in for


_NOTHING = Basis.NOTHING


@dataclass(slots=True)
class Worked:
    """A formula that has been worked out."""

    tree: Node
    value: Value
    basis: Basis
    values: dict[Node, Value]


def no_dice(count: int, sides: int, is_secret: bool) -> Rolled:
    raise FormulaError("dice_not_allowed")


@dataclass(slots=True)
class Scope:
    state: State
    me: str
    target: str | None = None
    targets: Sequence[str] = ()
    source: str | None = None
    action: str = ""
    number: int = 1
    choices: dict[str, int] = field(default_factory=dict)
    variables: dict[str, tuple[Value, Basis]] = field(default_factory=dict)
    last_roll: tuple[Value, Basis] | None = None
    result: str = ""
    loss: int = 0
    ruled: bool = False
    dice: Callable[[int, int, bool], Rolled] = no_dice
    depth: int = 0
    # Of the formula that is being worked out.
    basis: Basis = Basis.NOTHING
    values: dict[Node, Value] = field(default_factory=dict)

    def branch(self, *, me: str | None = None, target: str | None = None) -> "Scope":
        """A copy whose variables are its own. `replace` takes five times as long, and this is done for every target."""
        parties = self.me if me is None else me, target or self.target, self.targets, self.source
        return Scope(
            self.state,
            *parties,
            self.action,
            self.number,
            self.choices,
            self.variables.copy(),
            self.last_roll,
            self.result,
            self.loss,
            self.ruled,
            self.dice,
            self.depth,
        )

    def work_out(self, tree: Node, text: str = "") -> Worked:
        """Raises FormulaError, which blames `text`."""
        return Worked(tree, self.value(tree, text), self.basis, self.values)

    def value(self, tree: Node, text: str = "") -> Value:
        self.basis, self.values = _NOTHING, {}
        try:
            return (self.state.compiled.get(tree) or self.compiled(tree))(self)
        except FormulaError as error:
            error.formula = error.formula or text
            raise

    def compiled(self, tree: Node) -> Reader:
        known = self.state.compiled
        if tree not in known:
            known[tree] = Compiler(self.reader, quiet=self.state.quiet).of(tree)
        return known[tree]

    def reader(self, name: Name, owner: Reader | None) -> Reader:
        return reader_of(self.state.book, name, owner, quiet=self.state.quiet)

    def read(self, name: Name) -> Worked:
        """A name that no formula has."""
        self.basis = _NOTHING
        return Worked(name, self.reader(name, None)(self), self.basis, {})

    def pieces(self, worked: Worked, *, with_result: bool = True) -> list[Piece]:
        terms = Terms(worked.values, self.label, self.me)
        return terms.with_result(worked.tree) if with_result else terms.of(worked.tree)

    def label(self, name: Name) -> str:
        meaning = names_of(self.state.book).meanings.get(name.key)
        label = meaning.entry.label if meaning and meaning.entry else name.word.replace("_", " ")
        return label[:1].lower() + label[1:] if label[1:2].islower() else label

    def spend(self, terms: int) -> None:
        self.state.spend(terms)

    def roll(self, count: int, sides: int) -> Rolled:
        return self.dice(count, sides, bool(self.basis and self.basis & Basis.SECRET))

    def table(self, call: Call, keys: Sequence[Value]) -> Value:
        table = names_of(self.state.book).tables.get(call.key)
        if table is None:
            raise FormulaError("unknown_in_play", name=call.word)
        self.spend(len(table.rows) // 10)
        cell = look_up(table, keys)
        return self.thrown(cell) if isinstance(cell, str) and parse_dice(cell) else cell

    def fighter(self, value: Value) -> str:
        """A text field can hold a fighter's name from round to round."""
        if (name := str(value)) not in self.state.rows:
            raise FormulaError("not_a_fighter", value=name[:60])
        return name

    def own_field(self, name: Name, fighter: str) -> str | None:
        """The key of a column that only the roster has."""
        keys = self.state.rows[fighter] if self.state.book.own_fields else ()
        return next((key for key in keys if key_of(key) == name.key), None) if keys else None

    def remembered(self, variable: tuple[Value, Basis]) -> Value:
        value, basis = variable
        if basis:
            self.basis |= basis & ~Basis.BARE_SECRET
        if type(value) is Rolled and value.written:
            return Rolled(value.faces, value.sides, value.bonus, drawn=value.drawn)
        return value

    def derived(self, tree: Node, fighter: str, terms: int) -> Value:
        """One of the book's values, of this fighter. `terms` are counted for it at once."""
        if self.depth >= DEEPEST_VALUE:
            raise FormulaError("too_much_work")
        self.state.spend(terms)
        own = self if fighter == self.me else self.branch(me=str(fighter))
        basis, values = self.basis, self.values
        own.depth += 1
        try:
            value = own.value(tree)
            basis = basis | own.basis if own.basis else basis
        finally:
            own.depth -= 1
            self.basis, self.values = basis, values
        return value

    def note(self, fighter: str, public: bool | str) -> None:
        """A figure of this fighter's goes into the formula."""
        if fighter in self.state.unseen or not is_public(public, npc=bool(self.state.read(fighter, "npc"))):
            self.basis |= Basis.SECRET | Basis.BARE_SECRET

    def thrown(self, text: str) -> Value:
        """«1d8+3», or a plain number in its place."""
        dice = parse_dice(text)
        if dice is None:
            return int(text) if text.removeprefix("-").isdecimal() else 0
        require_dice(dice.count, dice.sides)
        faces = self.roll(dice.count, dice.sides)
        rolled = Rolled(faces.faces, dice.sides, dice.bonus, drawn=faces.drawn)
        rolled.written = True
        return rolled


def is_public(public: bool | str, *, npc: bool) -> bool:
    return public is True or (public == "players" and not npc)

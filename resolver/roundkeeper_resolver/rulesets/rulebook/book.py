"""What a rulebook says, as records. docs/rulebook-reference.md tells what each key means."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, PlainValidator, model_validator

from roundkeeper_resolver.records.base import Record, invalid
from roundkeeper_resolver.rulesets.rulebook.formulas import tree
from roundkeeper_resolver.rulesets.rulebook.formulas.syntax import parse_effect, parse_formula
from roundkeeper_resolver.rulesets.rulebook.formulas.values import FormulaError

MOST_ENTRIES = 200
MOST_ROWS = 2000
LONGEST_SAYING = 1000
MOST_TARGETS = 40
PASS, OTHER = "pass", "other"


def _parsing(parse: Callable[[str], Any]) -> Callable[[object], Any]:
    def parsed(value: object) -> Any:
        if not isinstance(value, int | str):
            raise invalid("rulebook.not_a_formula")
        text = ("да" if value else "нет") if isinstance(value, bool) else str(value)
        try:
            return parse(text)
        except FormulaError as error:
            raise invalid("rulebook.bad_formula", formula=text[:200], fault=error.code, details=error.params) from None

    return parsed


def _several(value: object) -> object:
    return value if isinstance(value, list) else [value]


def _identifier(name: str) -> str:
    if not re.fullmatch(r"[^\W\d_]\w{0,59}", name):
        raise invalid("rulebook.bad_name")
    return name


def _parameter(value: object) -> object:
    """A formula, or a table that makes one record for each fighter of its `for`."""
    if isinstance(value, dict) and "for" in value:
        return {key: _parsing(parse_formula)(each) for key, each in value.items()}
    return _parsing(parse_formula)(value)


Formula = Annotated[tree.Formula, PlainValidator(_parsing(parse_formula))]
Effect = Annotated[tree.Effect, PlainValidator(_parsing(parse_effect))]
Identifier = Annotated[str, AfterValidator(_identifier)]
Saying = Annotated[str, Field(max_length=LONGEST_SAYING)]
Parameters = dict[str, Annotated[Any, PlainValidator(_parameter)]]
# Wherever a list is due, one item can stand alone.
Effects = Annotated[list[Effect], BeforeValidator(_several), Field(max_length=MOST_ENTRIES)]
Words = Annotated[list[Saying], BeforeValidator(_several), Field(max_length=MOST_ROWS)]
Conditions = Annotated[list[Formula], BeforeValidator(_several), Field(max_length=MOST_ENTRIES)]


class Named(Record):
    name: Identifier
    header: Words = []  # the first is shown, and formulas and rosters may use any

    @property
    def label(self) -> str:
        return self.header[0] if self.header else self.name.replace("_", " ")

    @property
    def keys(self) -> list[str]:
        return list(dict.fromkeys(map(tree.key_of, (self.name, *self.header))))


class Setting(Named):
    """An option, and what a field has in common with one."""

    kind: Literal["number", "flag", "text", "dice"] = "number"
    values: dict[str, Words] = {}  # all that it may be, each with its other spellings
    default: Formula | None = None  # with none, it must be given
    min: Formula | None = None
    max: Formula | None = None

    @model_validator(mode="before")
    @classmethod
    def _with_kind(cls, data: Any) -> Any:
        """The kind follows from `values` or from a default of true or false. A text's default is that very text."""
        if not isinstance(data, dict):
            return data
        values, default = data.get("values"), data.get("default")
        if isinstance(values, list):
            data = data | {"values": {str(each): [] for each in values}}
        kind = data.get("kind", "text" if values else "flag" if isinstance(default, bool) else "number")
        if kind in ("text", "dice") and isinstance(default, str | int):
            data = data | {"default": "«{}»".format(str(default).replace("«", "").replace("»", ""))}
        return {"kind": kind, **({"default": False} if kind == "flag" else {})} | data


class FighterField(Setting):
    public: bool | Literal["players"] = "players"  # "players": an NPC's is secret
    in_table: bool = True
    event: str = ""  # the code of an event for the summary's template, when a round has changed it


class Derived(Named):
    formula: Formula


class Status(Named):
    counts: Literal["rounds", "turns", "never"] = "rounds"
    skips_turn: bool = False
    public: bool | Literal["players"] = True


class Table(Named):
    rows: list[Annotated[list[int | str], Field(min_length=2)]] = Field(min_length=1, max_length=MOST_ROWS)


class Report(Record):
    """An event, a line of the trace or a finding that a template words, and not the rulebook."""

    code: str
    when: Formula | None = None
    rule: Formula | None = None
    values: Parameters = {}


Reports = Annotated[list[Report], BeforeValidator(_several), Field(max_length=MOST_ENTRIES)]


class Result(Record):
    """What happens, in this order."""

    do: Effects = []
    say: Words = []  # one of them
    warn: Saying = ""
    ask: Saying = ""
    stop: bool = False  # in a trigger: the turn or the action goes no further
    then: Words = []  # steps
    event: Reports = []
    sum: Reports = []
    finding: Reports = []


class Outcome(Result):
    when: Formula | None = None
    name: Saying = ""
    success: bool | None = None  # it is what the GM's «успех» or «провал» comes to


class Step(Result):
    """A roll and what follows from it. The first of its outcomes that holds is played after `say`, before `then`."""

    name: Identifier
    title: Saying = ""
    before_roll: Effects = []
    roll: Formula | None = None
    by: Literal["actor", "target", "program"] = "actor"
    comment: Words = []  # what a player writes on a roll that is meant for it
    outcome: list[Outcome] = Field(default=[], max_length=MOST_ENTRIES)

    @property
    def label(self) -> str:
        return self.title or self.name.replace("_", " ")

    @property
    def results(self) -> list[Result]:
        return [self, *self.outcome]


class Vocable(Record):
    words: Words = []  # as a GM writes them: any form of each is understood
    phrases: Words = []  # in the notation of reading/vocabulary.py
    example: Saying = ""


class Choice(Named, Vocable):
    amount: bool = False  # it is a number before one of its words: «3 маны»
    default: int | None = None
    min: Formula | None = None
    max: Formula | None = None
    cost: Effects = []


class Again(Vocable):
    """The action is earned once more."""

    when: Formula
    faces: Annotated[list[int], BeforeValidator(_several)] = []  # the natural rolls that can earn it; any, if none
    roll_words: Words = []  # for such a roll: «если десятка»
    wording: Literal["extra", "rage"] = "extra"


class Action(Step, Vocable):
    target: Literal["enemy", "ally", "friend", "self", "fallen", "anyone"] | None = None  # friend: an ally or oneself
    targets: Annotated[int, Field(ge=1, le=MOST_TARGETS)] | Literal["all"] = 1
    self_words: Words = []  # words that aim it at oneself: «пить зелье»
    main: bool | None = None  # a bare roll or name, or any verb of violence, declares it
    only_if: Formula | None = None
    otherwise: Saying = ""
    refusal: str = "not_allowed"  # the finding's code, if `only_if` fails
    cost: Effects = []
    takes: int = Field(default=1, ge=0, le=100)
    layer: Formula | None = None
    by_post_time: bool = False
    choice: list[Choice] = Field(default=[], max_length=MOST_ENTRIES)
    answered_by: Words = []  # actions, of which the first is taken if the target names none
    again: Again | None = None
    weak: Words = []
    links: str = ""
    outranks: Words = []


Moment = Literal[
    "round_start", "turn_start", "action_start", "targeted", "hurt", "out", "action_done", "turn_end", "round_end"
]
STOPPABLE = ("turn_start", "action_start", "targeted")


class Trigger(Step):
    name: Identifier = "trigger"
    on: Moment
    by: Literal["actor", "target", "program"] = "program"
    when: Formula | None = None
    who: Literal["target", "anyone"] = "target"  # for whom it is played: the one to whom that happens, or everyone
    actions: Words = []
    field: str = ""  # of "hurt": the one that went down
    even_if_out: bool = False


class Win(Record):
    """It is checked for each fighter as a round ends."""

    when: Formula
    result: Literal["win", "lose", "draw"] = "win"  # for that fighter's side


class ExamplePost(Record):
    who: str
    says: Saying = ""
    rolls: Words = []  # "2d6: 4 5", "1d20: 11 # спас"


class Example(Record):
    title: Saying = ""
    round: int = Field(default=1, ge=1)
    options: dict[str, Any] = {}
    fighters: list[dict[str, Any]] = Field(min_length=1, max_length=MOST_TARGETS)
    posts: list[ExamplePost] = Field(default=[], max_length=MOST_ENTRIES)
    expect: Conditions = []  # in which a fighter's name is a name: "Клык.жизнь == 80"
    findings: Words = []
    waiting_for: Words | None = None
    winner: str | None = None


class Book(Record):
    model_config = ConfigDict(ignored_types=(cached_property,))

    title: Saying
    about: Saying = ""
    extends: str = ""  # once loaded, only the name of a ruleset in Python: a rulebook is merged in
    summary: Literal["rulebook", "skirmish", "tactical"] = "rulebook"  # the folder of its templates
    declared_in: Literal["message", "story"] | None = None  # by default the story, if the order is by posts
    order: Literal["posts", "together"] | Formula = "together"
    ties: Literal["roster", "posts", "together"] = "roster"
    actions: Formula | None = None  # in a turn; one by default
    silent: str = ""  # the action of one who declares nothing
    out_when: Formula | None = None
    last_standing_wins: bool = True
    strict_rolls: bool = False
    conduct: bool = False
    npcs: bool = True
    own_fields: bool = False
    field: list[FighterField] = Field(default=[], max_length=MOST_ENTRIES)
    option: list[Setting] = Field(default=[], max_length=MOST_ENTRIES)
    value: list[Derived] = Field(default=[], max_length=MOST_ENTRIES)
    status: list[Status] = Field(default=[], max_length=MOST_ENTRIES)
    mark: list[Named] = Field(default=[], max_length=MOST_ENTRIES)
    table: list[Table] = Field(default=[], max_length=MOST_ENTRIES)
    action: list[Action] = Field(default=[], max_length=MOST_ENTRIES)
    step: list[Step] = Field(default=[], max_length=MOST_ENTRIES)
    trigger: list[Trigger] = Field(default=[], max_length=MOST_ENTRIES)
    win: list[Win] = Field(default=[], max_length=MOST_ENTRIES)
    example: list[Example] = Field(default=[], max_length=MOST_ENTRIES)
    classes: dict[str, str] = {}

    # What is worked out from a book is cached by the book itself.
    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other

    @cached_property
    def by_posts(self) -> bool:
        return self.order == "posts"

    @cached_property
    def action_named(self) -> dict[str, Action]:
        return {action.name: action for action in self.action}

    @cached_property
    def step_named(self) -> dict[str, Step]:
        return {step.name: step for step in self.step}

    @cached_property
    def bounded_fields(self) -> list[FighterField]:
        return [field for field in self.field if field.kind == "number" and (field.min or field.max)]

    @cached_property
    def triggers_on(self) -> dict[Moment, list[tuple[int, Trigger]]]:
        """Of the moments that have any, each with its place in the book."""
        moments = {trigger.on for trigger in self.trigger}
        return {moment: [each for each in enumerate(self.trigger) if each[1].on == moment] for moment in moments}

    @cached_property
    def answers(self) -> frozenset[str]:
        """The actions that only answer another's."""
        return frozenset(name for action in self.action for name in action.answered_by)

    @cached_property
    def main_action(self) -> Action | None:
        """The last one marked `main`, or else the first that is aimed at an enemy, if that costs nothing.

        One with a cost is never taken for granted: a mistyped spell would be played as it, and paid for.
        """
        marked = (action for action in reversed(self.action) if action.main)
        hostile = (one for one in self.action if one.target == "enemy" and one.name not in self.answers)
        first = None if self.extends else next(hostile, None)
        return next(marked, None) or (first if first and first.main is None and not first.cost else None)

    @cached_property
    def has_one_action(self) -> bool:
        """A turn has one, its answers aside."""
        return (self.actions is None or self.actions.text == "1") and all(action.takes for action in self.action)

    @property
    def constant_actions(self) -> int | None:
        """How many a turn has, unless that takes a formula."""
        text = self.actions.text.strip() if self.actions else "1"
        return int(text) if text.isdecimal() else None

    def steps_from(self, first: Step) -> Iterator[Step]:
        """The step, and each that it can lead to."""
        found, names = [first], set()
        for step in found:
            yield step
            for name in (name for result in step.results for name in result.then):
                if name in self.step_named and name not in names:
                    names.add(name)
                    found.append(self.step_named[name])

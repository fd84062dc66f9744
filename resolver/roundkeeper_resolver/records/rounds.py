"""The round file: the resolver's whole input."""

from typing import Any, Literal

from pydantic import (
    AwareDatetime,
    ConfigDict,
    Field,
    SerializerFunctionWrapHandler,
    ValidationInfo,
    field_validator,
    model_serializer,
)

from roundkeeper_resolver.records.base import Record, invalid
from roundkeeper_resolver.records.fighters import Name
from roundkeeper_resolver.records.posts import Post
from roundkeeper_resolver.records.rulings import Ruling

Language = Literal["ru", "en"]
MOST_FIGHTERS = 2000
RemarkCode = Literal[
    "post_before_summary",
    "post_before_start",
    "changed_before_summary",
    "boundary_tie",
    "roll_after_close",
    "closed_with_roll_owed",
    "roll_for_correction",
    "maybe_closed",
    "summary_changed",
    "summary_deleted",
    "stray_summary",
    "unknown_marker",
    "missed_limit",
    "roster_changed",
    "roster_unclear",
    "rules_changed",
    "rules_unusable",
]


class Carried(Record):
    """An action that waits for its target's answer."""

    action: str
    target: Name
    values: dict[str, bool | int | str] = {}  # the rulebook's variables, as the action left them
    secret: list[str] = []  # those of them that players may not see


class Order(Record):
    """An NPC's turn that was announced ahead of its round, or an action that the last round left unanswered."""

    actor: Name
    text: str
    carried: Carried | None = None

    @model_serializer(mode="wrap")
    def _without_null(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {key: value for key, value in serialize(self).items() if value is not None}


class Declaration(Record):
    actor: str
    action: str
    target: str | None = None
    targets: list[str] = []  # all of them, where a step has several
    accepted: bool
    post: str | None = None
    result: str | None = None  # how it ended, for the GM: the phrase `result.<result>`
    # How it was done, where the rules know several ways. «То же самое» repeats these too.
    choices: list[str] = []
    amounts: dict[str, int] = {}
    things: dict[str, list[str]] = {}
    # Of an action that only the GM can judge.
    words: str = ""
    rolls: list[str] = []

    @property
    def all_targets(self) -> list[str]:
        return self.targets or ([self.target] if self.target else [])


class Remark(Record):
    """Something outside the round's own posts that the GM must see. It becomes a warning that can be dismissed."""

    code: RemarkCode
    actor: str | None = None
    post: str | None = None
    evidence: str = ""
    key: str = ""  # in place of the evidence: once it differs, a dismissed warning is raised again
    params: dict[str, Any] = {}
    fixes: list[Ruling] = Field(default=[], exclude_if=lambda value: not value)


class RoundFile(Record):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    format: Literal[1] = 1
    rulebook: str = ""  # the text of a GM's own rules, in place of `ruleset`
    ruleset: str = Field(default="", validate_default=True)
    round: int = Field(default=1, ge=1)
    language: Language = "ru"
    options: dict[str, Any] = {}  # the ruleset checks these, and the fighters
    fighters: list[dict[str, Any]] = Field(max_length=MOST_FIGHTERS)
    posts: list[Post] = []
    rulings: list[Ruling] = []
    orders: list[Order] = []
    last_round: list[Declaration] = []  # for «то же самое»
    remarks: list[Remark] = []
    seed: str = ""
    dice: Literal["forum", "roundkeeper"] = "forum"  # who rolls for the players
    deadline: AwareDatetime | None = None

    @field_validator("ruleset")
    @classmethod
    def _one_set_of_rules(cls, name: str, others: ValidationInfo) -> str:
        if bool(name) == bool(others.data.get("rulebook")):
            raise invalid("invalid.two_rulesets" if name else "invalid.missing")
        return name

    @model_serializer(mode="wrap")
    def _with_one_key_for_them(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {key: value for key, value in serialize(self).items() if value or key not in ("ruleset", "rulebook")}

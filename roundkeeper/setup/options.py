"""A fight's rule options as a form shows them, and their change.

The config's `options` are those that a fight begins with. Once it is under way a change is a ruling, as one from
`rule FIGHT options` or from a finding is: it holds from the open round on, and can be undone.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

from roundkeeper.config.rules import AnyRuleset, Rules, load_rules
from roundkeeper.config.table import folded
from roundkeeper.digests import digest
from roundkeeper.fights.beginning import is_untouched
from roundkeeper.fights.drafting import current_draft
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.standing import standing
from roundkeeper.operations.decisions import rule
from roundkeeper.rounds.rule_changes import fields_in
from roundkeeper.setup.changing import touched
from roundkeeper.setup.fight_settings import change_fight
from roundkeeper_resolver.records.problems import BadInputError, ProblemError
from roundkeeper_resolver.records.rulings import SetOptions, with_options

Kind = Literal["flag", "choice", "number", "text", "list", "table"]
_KINDS: dict[object, Kind] = {bool: "flag", int: "number", list: "list", dict: "table"}


@dataclass(frozen=True)
class Option:
    name: str
    kind: Kind
    value: Any  # None where the rules need one and none is given
    default: Any
    choices: tuple[str, ...]  # of its value, or of a table's entries


@dataclass(frozen=True)
class FightOptions:
    rules: Rules
    options: list[Option]
    is_ruled: bool  # a change is a ruling
    unfit: list[str]  # what the config sets, or lacks, against its rules

    @property
    def stamp(self) -> str:
        return ".".join(digest(one.name, one.value) for one in self.options)


def options_of(fight: Fight) -> FightOptions:
    """Those of the open round; but the config's while they do not fit its rules, since only here can they be mended."""
    row = fight.ledger.find()
    try:
        rules = load_rules(fight.config, fight.name)
    except BadInputError:
        if row is None:
            raise
    else:
        values, unfit = _fitting(rules.ruleset, fight.settings.options)
        if row is None or unfit or is_untouched(fight, row):
            return FightOptions(rules, described_options(rules.ruleset, values), False, unfit)
    file = (fight.drafts.draft() or current_draft(fight)).file
    rules = Rules(file.ruleset, file.rulebook)
    values, _ = _fitting(rules.ruleset, with_options(file.options, file.rulings))
    return FightOptions(rules, described_options(rules.ruleset, values), True, [])


def change_options(fight: Fight, typed: Mapping[str, Any], seen: str) -> bool:
    """`typed` has a value for each option. False if none is changed."""
    present = options_of(fight)
    wanted = _parsed(present.rules.ruleset, typed)
    digests = {one.name: (digest(one.name, one.value), digest(one.name, wanted[one.name])) for one in present.options}
    changed = {name: wanted[name] for name in touched(digests, seen)}
    if not present.is_ruled:
        defaults = {one.name: one.default for one in present.options}
        values = {name: None if value == defaults[name] else value for name, value in changed.items()}
        values = dict.fromkeys(present.unfit) | values
        change_fight(fight, {("fights", fight.name, "options", name): value for name, value in values.items()})
        return bool(values)
    if changed and standing(fight).state == "published":
        raise ProblemError("round.over")
    for one in (one for one in present.options if one.kind == "table" and one.name in changed):
        entries = dict.fromkeys(one.value) | changed[one.name]
        changed[one.name] = {name: value for name, value in entries.items() if one.value.get(name) != value}
    if changed:
        rule(fight, [SetOptions(fields=changed)])
    return bool(changed)


def own_columns(fight: Fight, present: FightOptions) -> list[str]:
    """Those that `secret_fields` can list, spelled as it has them."""
    draft, ruleset = fight.drafts.draft(), present.rules.ruleset
    secret: list[str] = next((one.value for one in present.options if one.name == "secret_fields"), [])
    own = fields_in(ruleset, draft.outcome.fighters) if draft and ruleset.own_fields else []
    listed = set(map(folded, secret))
    return [*secret, *(name for name in own if name not in ruleset.columns and folded(name) not in listed)]


def _parsed(ruleset: AnyRuleset, typed: Mapping[str, Any]) -> dict[str, Any]:
    try:
        return dict(ruleset.options.parse(typed).as_json())
    except BadInputError as problem:
        problem.params["option"], problem.place = problem.first_key, ""
        raise


def _fitting(ruleset: AnyRuleset, given: Mapping[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """Every option's value, and the names of those that could not be taken as given."""
    fields = ruleset.options.model_fields
    unfit = [name for name in given if name not in fields]
    unfit += [name for name, field in fields.items() if field.is_required() and name not in given]
    record = ruleset.options.model_construct()
    for name in (name for name in given if name in fields):
        try:
            record.__pydantic_validator__.validate_assignment(record, name, given[name])
        except ValueError:
            unfit.append(name)
    return {name: vars(record).get(name) for name in fields}, unfit


def described_options(ruleset: AnyRuleset, values: Mapping[str, Any]) -> list[Option]:
    options = []
    for name, field in ruleset.options.model_fields.items():
        kind = _bare(field.annotation)
        choices = _choices(get_args(kind)[1] if get_origin(kind) is dict else kind) or _listed(ruleset, name)
        control = _KINDS.get(get_origin(kind) or kind, "choice" if choices else "text")
        options.append(Option(name, control, values[name], None if field.is_required() else field.default, choices))
    return options


def _bare(annotation: Any) -> Any:
    """Less its validators, and less None."""
    while get_origin(annotation) in (Union, UnionType) or hasattr(annotation, "__metadata__"):
        annotation = get_args(annotation)[0]
    return annotation


def _choices(annotation: Any) -> tuple[str, ...]:
    return get_args(_bare(annotation)) if get_origin(_bare(annotation)) is Literal else ()


def _listed(ruleset: AnyRuleset, name: str) -> tuple[str, ...]:
    """The `values` of a rulebook's own option."""
    own = f"option_value.{name}_"
    others = tuple(f"option_value.{other}_" for other in ruleset.options.model_fields if other.startswith(f"{name}_"))
    return tuple(key.removeprefix(own) for key in ruleset.labels if key.startswith(own) and not key.startswith(others))

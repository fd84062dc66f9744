"""How each fighter and each side stood as the rounds went by."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from roundkeeper_resolver.records.fighters import id_of
from roundkeeper_resolver.records.rounds import RoundFile
from roundkeeper_resolver.records.rulings import with_options
from roundkeeper_resolver.rulesets.lineup import Lineup
from roundkeeper_resolver.rulesets.portrayal import Fields, Health
from roundkeeper_resolver.rulesets.protocol import Ruleset
from roundkeeper_resolver.rulesets.registry import ruleset_of

# With more teams than this, those who have no side are shown together.
MOST_TEAMS = 6
Played = tuple[RoundFile, Sequence[Fields]]  # a round, and the fighters as it ended


@dataclass(frozen=True)
class Condition:
    """A fighter at one moment."""

    fields: Fields
    health: Health | None  # its `full` is known

    @property
    def stands(self) -> bool:
        return not self.fields["out"]

    @property
    def left(self) -> int:
        return self.health.left if self.health and self.stands else 0

    @property
    def full(self) -> int:
        return (self.health and self.health.full) or 0


@dataclass(frozen=True)
class Passage:
    """One round. Its fighters are those that it ended with, by their lasting ids."""

    round: int
    ruleset: Ruleset[Any, Any]
    before: dict[str, Condition]
    after: dict[str, Condition]

    def goes_out(self, fighter: str) -> bool:
        return self.before[fighter].stands and not self.after[fighter].stands


def course_of(rounds: Iterable[Played]) -> list[Passage]:
    course: list[Passage] = []
    for file, fighters in rounds:
        course.append(_passage(file, fighters, course[-1] if course else None))
    return course


def needs_the_past(file: RoundFile, fighters: Sequence[Fields]) -> bool:
    """Whether only the earlier rounds can tell what someone's full health is."""
    ruleset, options = ruleset_of(file), _options(file)
    return any((health := ruleset.health(fighter, options)) and health.full is None for fighter in fighters)


def has_points(conditions: Iterable[Condition]) -> bool:
    """Whether their health can be added up. If not, all that counts is how many stand."""
    healths = [one.health for one in conditions]
    return bool(healths) and all(health and health.counts != "one_blow" for health in healths)


def team_of(fighter: Fields, *, pooled: bool) -> str | None:
    """None is all those without a side, where they are `pooled`."""
    return str(fighter["side"]) if fighter["side"] else None if pooled else str(fighter["name"])


def are_pooled(fighters: Iterable[Fields]) -> bool:
    return len({team_of(fighter, pooled=False) for fighter in fighters}) > MOST_TEAMS


def _passage(file: RoundFile, fighters: Sequence[Fields], previous: Passage | None) -> Passage:
    ruleset, last = ruleset_of(file), previous.after if previous else {}
    options = _options(file)
    has_same_rules = previous is not None and previous.ruleset is ruleset
    ended = {id_of(fighter): fighter for fighter in fighters}
    listed = {id_of(fighter): fighter for fighter in file.fighters}
    joined = Lineup(file, ruleset).fighters.values() if ended.keys() - listed.keys() else ()
    newcomers = {fighter.lasting_id: fighter.as_json() for fighter in joined}

    def condition(fields: Fields, earlier: Condition | None) -> Condition:
        return Condition(fields, _with_full(ruleset.health(fields, options), earlier.health if earlier else None))

    def at_start(key: str) -> Condition:
        if key not in listed:
            return condition(newcomers.get(key, ended[key]), None)
        if has_same_rules and key in last and last[key].fields == listed[key]:
            return last[key]
        return condition(ruleset.fighter.parse(listed[key]).as_json(), last.get(key))

    before = {key: at_start(key) for key in ended}
    after = {key: condition(fields, before[key]) for key, fields in ended.items()}
    return Passage(file.round, ruleset, before, after)


def _options(file: RoundFile) -> Fields:
    return dict(ruleset_of(file).options.parse(with_options(file.options, file.rulings)).as_json())


def _with_full(health: Health | None, earlier: Health | None) -> Health | None:
    if health is None or (health.full is not None and health.full >= health.left):
        return health
    had = earlier.full if earlier and earlier.field == health.field and health.full is None else None
    return replace(health, full=max(health.left, had or 0))

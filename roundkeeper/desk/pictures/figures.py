"""A fighter and a side as the pictures show them: a health bar, its figure, and statuses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from roundkeeper.config.rules import AnyRuleset
from roundkeeper.desk.context import words
from roundkeeper.rounds.course import Condition, has_points
from roundkeeper_resolver.rulesets.portrayal import Fields
from roundkeeper_templates.filters import signed

COLOURS = 6  # pictures.css has as many


@dataclass(frozen=True)
class Bar:
    kept: float
    lost: float
    gained: float

    @classmethod
    def of(cls, before: int, after: int, full: int) -> "Bar":
        full = max(full, before, after)
        return cls(percent(min(before, after), full), percent(before - after, full), percent(after - before, full))


@dataclass(frozen=True)
class Tag:
    text: str
    tone: str = ""  # a pill's class


@dataclass(frozen=True)
class Figure:
    name: str
    colour: int
    bar: Bar | None
    label: str  # of the number
    number: str
    change: str  # what the round does to it
    is_worse: bool
    tags: list[Tag]
    is_out: bool = False  # since before this round
    is_side: bool = False


def percent(part: float, whole: float) -> float:
    return round(100 * max(part, 0) / whole, 2) if whole > 0 else 0


def fighter_figure(before: Condition, after: Condition, colour: int, tags: list[Tag]) -> Figure:
    was, health = before.health, after.health
    bar, label, change, is_worse = None, "", 0, False
    if health:
        start = before if was and was.field == health.field else after
        bar = Bar.of(_shown(start), _shown(after), after.full)
        label = words(f"field.{health.field}") if health.field else ""
        change = health.value - start.health.value if start.health else 0
        is_worse = change > 0 if health.counts == "up" else change < 0
    is_out = not (before.stands or after.stands)
    name, moved = after.fields["name"], signed(change) if change else ""
    return Figure(name, colour, bar, label, number_of(after), moved, is_worse, tags, is_out)


def side_figure(name: str, members: Sequence[tuple[Condition, Condition]], colour: int) -> Figure:
    before, after = [one for one, _ in members], [one for _, one in members]
    stood, stand = (sum(one.stands for one in each) for each in (before, after))
    bar = None
    if has_points([*before, *after]):
        bar = Bar.of(sum(one.left for one in before), sum(one.left for one in after), sum(one.full for one in after))
    elif any(one.health for one in after):
        bar = Bar.of(stood, stand, len(members))
    number = words("picture.out_of", part=stand, whole=len(members))
    change = signed(stand - stood) if stand != stood else ""
    return Figure(name, colour, bar, words("picture.standing"), number, change, stand < stood, [], is_side=True)


def number_of(condition: Condition) -> str:
    """«7/12». Wounds are counted against the number that puts the fighter out."""
    health = condition.health
    if health is None or health.field is None:
        return ""
    if health.counts == "one_blow":
        return str(health.value)
    most = health.limit if health.counts == "up" else health.limit + condition.full
    return f"{health.value}/{most}".replace("-", "−") if most else str(health.value)


def way_out(fighter: Fields) -> str:
    """«выбыла», «сдался» or «бежали»."""
    key = f"withdrawal.{fighter['withdrew']}" if "withdrew" in fighter else "picture.fell"
    return words(key, actor=fighter["name"], name_forms={fighter["name"]: fighter})


def tags_of(before: Condition, after: Condition, ruleset: AnyRuleset, *, is_awaited: bool) -> Iterator[Tag]:
    fighter = after.fields
    if "withdrew" in fighter:
        yield Tag(f"⚐ {way_out(fighter)}")
    elif not after.stands:
        yield Tag(words("desk.falls"), "error") if before.stands else Tag(f"† {words('field.out').lower()}")
    if is_awaited:
        yield Tag(words("desk.is_awaited"), "warning")
    if not after.stands:
        return
    if not before.stands:
        yield Tag(words("picture.returns"), "good")
    for field in ("absent", *ruleset.conditions):
        value = fighter.get(field)
        if field == "statuses":
            for status, left in fighter[field].items():
                yield Tag(words("voice.field_value", field=field, value={status: left}))
        elif value is True:
            yield Tag(words(f"field.{field}").lower())
        elif value and value != ruleset.fighter.model_fields[field].default:
            told = words("voice.field_value", field=field, value=value)
            yield Tag(f"{words(f'field.{field}').lower()}: {told}")


def _shown(condition: Condition) -> int:
    """One who has surrendered or fled keeps their health."""
    return condition.health.left if condition.health and "withdrew" in condition.fields else condition.left

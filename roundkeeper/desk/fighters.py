"""The table of all fighters: what each declared and rolled, the sums, and how they end the round."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from roundkeeper.desk.context import words
from roundkeeper.desk.posts import Part, messages, orders_of
from roundkeeper.desk.steps import ShownStep, anchor_of, shown_steps, steps_in
from roundkeeper.rounds.rule_changes import fields_in
from roundkeeper.store.drafts import Draft
from roundkeeper_resolver.records.fighters import id_of
from roundkeeper_resolver.records.outcomes import Finding
from roundkeeper_resolver.records.posts import Post
from roundkeeper_resolver.records.readings import ReadStep
from roundkeeper_resolver.records.rounds import Declaration
from roundkeeper_resolver.rulesets.registry import ruleset_of

Fields = dict[str, Any]


@dataclass(frozen=True)
class Figure:
    label: str
    value: str
    was: str | None  # as the round began, if it has changed


@dataclass(kw_only=True)
class Deeds:
    """What a fighter wrote and does, in the whole round or in one turn."""

    anchor: str
    steps: list[ReadStep] = field(default_factory=list)
    posts: list[Post] = field(default_factory=list)
    sums: list[str] = field(default_factory=list)

    @property
    def shown_steps(self) -> list[ShownStep]:
        return shown_steps(self.steps)

    @property
    def messages(self) -> list[list[Part]]:
        return messages(self.posts, self.steps)

    @property
    def orders(self) -> list[Part]:
        return orders_of(self.steps)


@dataclass
class Row(Deeds):
    fighter: Fields
    figures: list[Figure]
    is_awaited: bool
    falls_now: bool
    declarations: list[Declaration] = field(default_factory=list)

    @property
    def began_standing(self) -> bool:
        return self.falls_now or not self.fighter["out"]


@dataclass
class Turn(Deeds):
    """One of a fighter's many in a round, where turns go by posts."""

    number: int  # among the round's
    actor: str
    post: str | None


def fighter_rows(draft: Draft) -> dict[str, Row]:
    ruleset, awaited = ruleset_of(draft.file), set(draft.outcome.waiting_for)
    began = {id_of(row): ruleset.fighter.parse(row).as_json() for row in draft.file.fighters}
    model, names = ruleset.fighter.model_fields, fields_in(ruleset, [*began.values(), *draft.outcome.fighters])
    usual = {name: model[name].default if name in model else "" for name in names}
    rows = {}
    for fighter in draft.outcome.fighters:
        name = fighter["name"]
        before = began.get(id_of(fighter), fighter)
        figures, falls = _figures(before, fighter, usual), fighter["out"] > before["out"]
        rows[name] = Row(fighter, figures, name in awaited, falls, anchor=anchor_of(name))
    for step in steps_in(draft):
        rows[step.actor].steps.append(step)
    for declaration in draft.outcome.declarations:
        if declaration.actor in rows:
            rows[declaration.actor].declarations.append(declaration)
    for line in draft.result["trace"]:
        if line["actor"] in rows:
            rows[line["actor"]].sums.append(line["text"])
    _hand_out_posts(draft, rows)
    return rows


def turns_of(draft: Draft, rows: dict[str, Row]) -> list[Turn]:
    """In the order played. Each takes its sums out of its fighter's row."""
    turns: dict[tuple[str, str | None], Turn] = {}
    for step in steps_in(draft):
        turn = Turn(len(turns) + 1, step.actor, step.turn, anchor=anchor_of(step.actor, step.turn))
        turns.setdefault((step.actor, step.turn), turn).steps.append(step)
    by_post = {(step.actor, step.post): turn for turn in turns.values() for step in turn.steps} | turns
    for name, row in rows.items():
        latest = None
        for post in row.posts:
            if latest := by_post.get((name, post.id), latest):  # any other post mends the turn before it
                latest.posts.append(post)
    for line in draft.result["trace"]:
        if (key := (line["actor"], line["post"])) in by_post and line["actor"] in rows:
            by_post[key].sums.append(line["text"])
            rows[line["actor"]].sums.remove(line["text"])
    return list(turns.values())


def settable_fields(draft: Draft) -> list[str]:
    return [*fields_in(ruleset_of(draft.file), draft.outcome.fighters), "out"]


def by_side(rows: dict[str, Row]) -> dict[str | None, list[Row]]:
    sides = defaultdict(list)
    for row in rows.values():
        sides[row.fighter["side"]].append(row)
    return sides


def _hand_out_posts(draft: Draft, rows: dict[str, Row]) -> None:
    """A post is that of whoever the resolver read it for, or else of the fighter whose name it bears."""
    actors: dict[str | None, set[str | None]] = defaultdict(set)
    read: list[Declaration | Finding] = [*draft.outcome.declarations, *draft.outcome.findings]
    for one in read:
        actors[one.post].add(one.actor)
    for step in draft.outcome.steps:
        for source in (step.turn, *(quote.post for quote in step.quotes)):
            actors[source].add(step.actor)
    for post in draft.file.posts:
        for name in actors.get(post.id) or {post.character}:
            if name in rows:
                rows[name].posts.append(post)


def _figures(before: Fields, after: Fields, usual: Fields) -> list[Figure]:
    """Those of the ruleset's columns that say something of this fighter."""
    return [
        Figure(
            words(f"field.{name}"),
            _value(name, after.get(name, default)),
            None if before.get(name) == after.get(name) else _value(name, before.get(name, default)),
        )
        for name, default in usual.items()
        if after.get(name, default) != default or before.get(name, default) != default
    ]


def _value(name: str, value: Any) -> str:
    return words("voice.field_value", field=name, value=value) or "—"

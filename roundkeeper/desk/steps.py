"""A turn's steps in plain words, each with what the GM can do to it in place."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from roundkeeper.desk.context import language, word_for, words
from roundkeeper.desk.marks import labels_of
from roundkeeper.digests import digest
from roundkeeper.operations.aiming import Aiming
from roundkeeper.operations.steps import can_drop, key_of
from roundkeeper.store.drafts import Draft
from roundkeeper_resolver.records.readings import ReadStep
from roundkeeper_templates.phrases import catalogue

Options = list[tuple[str | None, list[str]]]  # names by side
# Past so many names in all its pickers, the round's page sends the GM to the fighter's own.
MOST_OPTIONS = 4000


@dataclass(frozen=True)
class ShownStep:
    read: ReadStep
    label: str
    details: list[str]

    @property
    def key(self) -> str:
        return key_of(self.read)

    @property
    def can_drop(self) -> bool:
        return can_drop(self.read)

    @property
    def state(self) -> str:
        step = self.read
        if step.result in ("void", "surrendered", "fled"):
            return "dropped"
        if step.extra in ("planned", "awaited") or step.result in ("awaits_roll", "needs_ruling"):
            return "pending"
        return "counted" if step.accepted else "rejected"

    @property
    def result(self) -> str:
        step = self.read
        if step.result:
            return "" if step.result == "done" else words(f"result.{step.result}")
        if step.extra in ("planned", "awaited"):
            return words(f"step.{step.extra}")
        return "" if step.accepted else words("desk.not_counted")


class Controls:
    """For one page."""

    def __init__(self, draft: Draft, aiming: Aiming) -> None:
        self._draft, self._aiming, self._options_left = draft, aiming, MOST_OPTIONS

    def options(self, step: ShownStep) -> Options | None:
        """None once the page has too many."""
        if self._options_left < 0:
            return None if step.read.aim else []
        lawful = self._aiming.lawful_targets(step.read) if step.can_drop else []
        self._options_left -= len(lawful) * max(len(step.read.targets), 1)
        first = {side: place for place, side in enumerate(dict.fromkeys(one.side for one in lawful))}
        by_side = groupby(sorted(lawful, key=lambda one: first[one.side]), lambda one: one.side)
        return [(side, [one.name for one in group]) for side, group in by_side]

    def ruling_on(self, shown: ShownStep) -> str | None:
        """The id of the ruling that dropped it or gave it its target."""
        step = shown.read
        for one in reversed(self._draft.rulings):
            if (one.get("actor"), step.turn and one.get("post")) != (step.actor, step.turn):
                continue
            if one["kind"] == "void" and step.result == "void" and one["step"] in (None, step.number):
                return str(one["id"])
            is_aimed = one["kind"] == "declare" and one["target"] in step.targets and step.result != "void"
            if is_aimed and (one["step"] or 1) == step.number:
                return str(one["id"])
        return None


def steps_in(draft: Draft) -> list[ReadStep]:
    """A draft that an earlier release made has only its declarations."""
    return draft.outcome.steps or [ReadStep(**dict(one), turn=one.post) for one in draft.outcome.declarations]


def shown_steps(steps: Sequence[ReadStep]) -> list[ShownStep]:
    return [ShownStep(step, label, list(_details(step))) for step, label in zip(steps, labels_of(steps), strict=True)]


def anchor_of(name: str, turn: str | None = None) -> str:
    """The id of a fighter's row, or of one of their turns'."""
    return "row-" + digest(name, turn)


def _details(step: ReadStep) -> Iterator[str]:
    """What the reader notes for its own use has no words, and is left out."""
    phrases = catalogue(language())
    if step.extra:
        yield words("step.extra")
    for kind, names in step.things.items():
        if f"step_thing.{kind}" in phrases:
            yield words(f"step_thing.{kind}", names=names)
    yield from filter(None, (word_for(f"step_choice.{choice}") for choice in step.choices))
    for unit, amount in step.amounts.items():
        if what := word_for(f"step_choice.{unit}"):
            yield words("step.amount", what=what, amount=amount)
        elif f"step_amount.{unit}" in phrases:
            yield words(f"step_amount.{unit}", amount=amount)
    if step.fallbacks:
        yield words("step.fallbacks", names=step.fallbacks)
    if step.only_if_fallen:
        yield words("step.if_fallen", name=step.only_if_fallen)

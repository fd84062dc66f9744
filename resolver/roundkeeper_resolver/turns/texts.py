"""One message, story or roll comment as steps. Each text is read once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from typing import Any

from roundkeeper_resolver.bbcode import Plain, own_words
from roundkeeper_resolver.names.roster import Roster
from roundkeeper_resolver.names.words import split_words
from roundkeeper_resolver.reading.steps import MOST_STEPS, OTHER, Reading, Speaker, Step
from roundkeeper_resolver.records.posts import Post, Roll, Version
from roundkeeper_resolver.records.readings import Mark, Quote
from roundkeeper_resolver.turns.rules import TextKind, TurnRules
from roundkeeper_resolver.turns.turn import NO_TARGET, Declared, PostedRoll, Said, Source

_STEP_FIELDS = [each.name for each in fields(Step)]
_LONGEST_STORY_FOR_A_HINT = 2000


@dataclass(frozen=True)
class Passage:
    """The part of a text that is one fighter's order."""

    whole: Plain
    text: str
    offset: int = 0


class Texts:
    def __init__(
        self, rules: TurnRules[Any, Any], steps_of: Callable[[str, str], Sequence[Step]] | None, *, by_gm: bool = False
    ) -> None:
        """`steps_of` gives what one fighter may know of another's turn, for «того же, кого и Бьорн».

        A player's words are read as if the fighters who are hidden from them were absent. The GM's can name anyone.
        """
        self.rules, self._scene, self._steps_of, self._by_gm = rules, rules.scene, steps_of, by_gm

    def declaration(self, post: Post, version: Version, actor: str) -> Said:
        """D1: the master message, or if that declares nothing and the fight allows it, the story."""
        field = "master_message" if version.master_message == post.master_message else None
        message = self.said(version.master_message, actor, post.id, field)
        if (message and not message.tentative) or not self._scene.declared_in_story:
            return message
        story = self.said(version.text, actor, post.id, "text" if version.text == post.text else None, "story")
        to_the_gm = message.to_the_gm or story.to_the_gm
        return replace(story or message, talks=message.talks or to_the_gm, to_the_gm=to_the_gm)

    def said(
        self, text: str, actor: str, post: str | None = None, field: str | None = None, kind: TextKind = "message"
    ) -> Said:
        """`text` is BBCode. `field` is None for a text that the GM cannot see any more."""
        if not text.strip():
            return Said()
        reading = self._read(text, actor, kind)
        whole = _one_line(text) if reading.steps and kind != "story" else ""
        steps: list[Declared] = []
        planned: list[Declared] = []
        for place, step in enumerate(reading.steps[: MOST_STEPS + 1]):
            words = _one_line(text[slice(*step.span)]) or whole
            source = Source(words, step.span if field else None, post, field, whole or words)
            declared = self._declared(step, source, Quote(step.marks, post, field, "" if field else text), actor)
            (planned if self.rules.is_extra(step, place) else steps).append(declared)
        outright = not steps and bool(planned) and not planned[0].conditional
        if outright:
            steps.append(planned.pop(0))
        talks = bool(reading.talk) or reading.to_the_gm or not reading.steps
        return Said(tuple(steps), tuple(planned), outright, reading.adds, reading.tentative, talks, reading.to_the_gm)

    def passage(self, passage: Passage, actor: str, source: str, post: str | None = None) -> Said:
        """`source` is the BBCode that it was cut from: the master message of `post`, or an order with no post."""
        field = "master_message" if post else None

        def in_source(start: int, end: int) -> tuple[int, int]:
            return passage.whole.source_span(passage.offset + start, passage.offset + end)

        def placed(step: Declared) -> Declared:
            marks = tuple(Mark(role, *in_source(start, end)) for role, start, end in step.marks)
            span, quote = in_source(*step.span) if field else None, Quote(marks, post, field, "" if field else source)
            return replace(step, source=replace(step.source, span=span), quotes=(quote,))

        said = self.said(passage.text, actor, post, field)
        return replace(said, steps=tuple(map(placed, said.steps)), planned=tuple(map(placed, said.planned)))

    def roll(self, roll: Roll, actor: str, post: str, field: str | None) -> PostedRoll:
        words = _one_line(roll.comment)
        source = Source(words, (0, len(roll.comment)) if field else None, post, field, words)
        read = partial(self.said, actor=actor, post=post, field=field, kind="comment")
        return self.rules.labelled(PostedRoll(roll, source), actor, read)

    def may_roll(self, text: str, actor: str) -> bool:
        actions = {step.action or self.rules.default for step in self.said(text, actor).steps}
        return not actions or not actions.isdisjoint(self.rules.attacks)

    def told(self, story: str, actor: str) -> tuple[Declared, ...]:
        """What the end of a story tells of. For a fix or a check, and never a declaration."""
        return self.said(own_words(story).text[-_LONGEST_STORY_FOR_A_HINT:], actor, kind="story").steps

    def named_in(self, story: str, actor: str) -> list[str]:
        """The others whom a story names: first those whom it aims at."""
        mentions = self._roster(actor).mentions(own_words(story).text, exact=True)
        named = [name for each in mentions for name in each.fits]
        aimed = [name for step in self.told(story, actor) for name in step.targets] if len(set(named)) > 1 else []
        return [name for name in dict.fromkeys(aimed + named) if name != actor]

    def _read(self, text: str, actor: str, kind: TextKind) -> Reading:
        """Only a text that refers to another's turn is read a second time, with that turn at hand."""
        readings, key = self._scene.readings, (text, actor, kind, self._roster(actor) is self._scene.roster)
        if key not in readings:
            asked: list[str] = []

            def note(name: str) -> Sequence[Step]:
                asked.append(name)
                return ()

            readings[key] = self.rules.read(text, self._speaker(actor, note), kind), bool(asked)
        reading, refers = readings[key]
        if refers and self._steps_of:
            return self.rules.read(text, self._speaker(actor, partial(self._steps_of, actor)), kind)
        return reading

    def _speaker(self, actor: str, steps_of: Callable[[str], Sequence[Step]]) -> Speaker:
        roster, last_round = self._roster(actor), self._last_round.get(actor, ())
        return replace(self.rules.speaker(actor), roster=roster, last_round=last_round, steps_of=steps_of)

    def _roster(self, actor: str) -> Roster:
        return self._scene.roster if self._by_gm else self.rules.roster_seen_by(actor)

    @cached_property
    def _last_round(self) -> dict[str, list[Step]]:
        """The steps that were accepted. One whose target has since left or hidden names nobody."""
        steps: dict[str, list[Step]] = {}
        for each in self._scene.file.last_round:
            is_wanted = self.rules.several_steps or each.actor not in steps
            if each.accepted and is_wanted and each.actor in self._scene.fighters:
                named = tuple(each.all_targets)
                step = Step(
                    each.action if each.action not in self.rules.for_the_gm else OTHER,
                    named if all(name in self._roster(each.actor).fighters for name in named) else (),
                    choices=frozenset(each.choices),
                    amounts=each.amounts,
                    things={kind: tuple(names) for kind, names in each.things.items()},
                )
                steps.setdefault(each.actor, []).append(step)
        return steps

    def _declared(self, step: Step, source: Source, quote: Quote, actor: str) -> Declared:
        if step.fault and step.fault.wish:
            step = self._with_wish(step, actor)
        if step.action in self.rules.for_the_gm and step.fault and step.fault.code == "unknown_action":
            step = replace(step, fault=None)
        if not (step.targets or step.fault) and (step.action or self.rules.default) in self.rules.aimed:
            step = replace(step, fault=NO_TARGET)
        gist = " ".join(word.key for word in split_words(source.words)) if step.action in self.rules.for_the_gm else ""
        read = {name: getattr(step, name) for name in _STEP_FIELDS}
        return Declared(**read, gist=gist, source=source, quotes=(quote,))

    def _with_wish(self, step: Step, actor: str) -> Step:
        """«Любого» and «ближайшего» are taken at their word only if the option `any_target` says so."""
        if step.fault is None:
            return step
        names = list(step.fault.candidates)
        if step.fault.wish == "nearest":
            distances = {name: self.rules.distance(actor, name) for name in names}
            names.sort(key=lambda name: (distances[name] is None, distances[name]))
        if names and self._scene.options.any_target == "first":
            return replace(step, targets=(names[0],), fallbacks=tuple(names[1:]), fault=None)
        return replace(step, fault=replace(step.fault, candidates=tuple(names)))


def _one_line(source: str) -> str:
    return " ".join(own_words(source).text.split())

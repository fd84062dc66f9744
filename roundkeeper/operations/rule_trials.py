"""Tries a declaration and its dice under a rulebook that need not be the fight's. Nothing is stored."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from roundkeeper.config.roster import Fields
from roundkeeper.config.rules import Rules
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.roster import present_fighters
from roundkeeper.operations.rulebooks import Examined
from roundkeeper.rounds.rule_changes import carried_fighters, carried_options, renames
from roundkeeper_resolver.records.outcomes import Outcome
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_resolver.records.rounds import RoundFile
from roundkeeper_resolver.rulesets.registry import ruleset_of
from roundkeeper_resolver.trial import Said, sample_fighters, tried
from roundkeeper_templates.phrases import phrase
from roundkeeper_templates.render import Voice

_LONGEST_WORDS = 2000


@dataclass(frozen=True)
class Cast:
    file: RoundFile  # with no posts
    are_samples: bool

    @property
    def names(self) -> list[str]:
        return [fighter["name"] for fighter in self.file.fighters if not fighter.get("out")]


@dataclass(frozen=True)
class Trial:
    read: list[str]
    sums: list[str]
    changes: list[str]
    missing: list[str]  # dice and answers
    awaits_another: bool  # some of them are not the actor's
    findings: list[str]
    summary: str  # BBCode


def cast_for(fight: Fight, rules: Rules, examined: Examined, roster: list[Fields]) -> Cast:
    """The fighters as the open round begins, or else the roster's, an example's or made-up ones: the first to fit."""
    blank = RoundFile(ruleset=rules.name, rulebook=rules.text, language=fight.language, fighters=[], seed="trial")
    for are_samples, keys in _casts(fight, rules, examined, roster):
        # Nobody acts but those whom the GM picks.
        fighters = [fighter | {"standing_order": "", "absent": False} for fighter in keys["fighters"]]
        with suppress(BadInputError):
            file = blank.model_copy(update=keys | {"fighters": fighters})
            rules.ruleset.options.parse(file.options)
            if (cast := Cast(file.model_copy(update={"fighters": present_fighters(file)}), are_samples)).names:
                return cast
    raise BadInputError("trial.nobody")


def try_out(fight: Fight, cast: Cast, turn: Said, answer: Said) -> Trial:
    """An `answer` that names nobody is that of the target."""
    if any(len(said.words + said.rolls) > _LONGEST_WORDS for said in (turn, answer)):
        raise BadInputError("trial.too_long", limit=_LONGEST_WORDS)
    turns = [turn]
    if answer.words or answer.rolls:
        who = answer.who or _target(tried(cast.file, turns)[0], turn.who)
        turns.append(Said(who, answer.words, answer.rolls))
    outcome, thrown = tried(cast.file, turns)
    ruleset, acting = ruleset_of(cast.file), {said.who for said in turns}
    voice = fight.voice_for(ruleset)
    deeds = [one for one in outcome.declarations if one.actor in acting]
    targets = {name for one in deeds for name in (one.target, *one.targets) if name}
    # The others are silent only because this is a trial.
    findings = [one for one in outcome.findings if one.code != "missing_declaration" or one.actor == turn.who]
    owed = [one for one in findings if one.code == "missing_roll"]
    missing = [voice.finding(one, outcome) for one in owed]
    answering = [one.carried.target for one in outcome.next_orders if one.carried]
    missing += [voice.words("trial.answer_owed", actor=name) for name in dict.fromkeys(answering)]
    remarks = [voice.finding(one, outcome) for one in findings if one not in owed and one.actor in {*acting, None}]
    npcs = {fighter["name"] for fighter in cast.file.fighters if fighter.get("npc")}
    for said, own in zip(turns, thrown, strict=True):
        if said.who in npcs and own.spare:
            remarks.append(voice.words("trial.npc_dice", actor=said.who))
        elif own.spare:
            remarks.append(voice.words("trial.spare", actor=said.who, faces=[face for face, _ in own.spare]))
    changes = _changes(cast.file.fighters, outcome, voice)
    seen = acting | targets | changes.keys()
    public = {
        "fighters": [row for row in outcome.public.fighters if row["name"] in seen],
        "events": [one for one in outcome.public.events if one.code != "silent"],
        "sums": [],
        "rejected": [one for one in outcome.public.rejected if one.actor == turn.who],
    }
    is_decided = outcome.finished and any(now["out"] for now in outcome.fighters if now["name"] in changes)
    ending = [voice.words("changed.ending", finished=True, winner=outcome.winner)] if is_decided else []
    return Trial(
        read=[voice.declaration(one, outcome) for one in deeds],
        sums=[voice.trace(one, outcome) for one in outcome.trace if one.actor in seen],
        changes=[*(line for lines in changes.values() for line in lines), *ending],
        missing=missing,
        awaits_another=bool(answering) or any(one.actor != turn.who for one in owed),
        findings=remarks,
        summary=voice.summary(outcome.public.model_copy(update=public)),
    )


def _casts(fight: Fight, rules: Rules, examined: Examined, roster: list[Fields]) -> Iterator[tuple[bool, Fields]]:
    new = rules.ruleset
    if draft := fight.drafts.draft():
        present = present_fighters(draft.file)
        renamed = renames(ruleset_of(draft.file), new, present, roster)
        fighters = carried_fighters(present, new, renamed, roster)
        options = carried_options(draft.file.options, new, renamed)
        yield False, {"fighters": fighters, "options": options, "round": draft.file.round}
    yield False, {"fighters": roster, "options": carried_options(fight.settings.options, new, {})}
    for example in examined.played:
        if len(example.file.fighters) > 1:
            yield True, {"fighters": example.file.fighters, "options": example.file.options}
    if examined.book:
        names = phrase(fight.language, "trial.samples").split(", ")
        yield True, {"fighters": sample_fighters(examined.book, names)}


def _target(outcome: Outcome, actor: str) -> str:
    targets = (name for one in outcome.declarations if one.actor == actor for name in (one.target, *one.targets))
    if (target := next(filter(None, targets), None)) is None:
        raise BadInputError("trial.whose_answer")
    return target


def _changes(before: list[Fields], outcome: Outcome, voice: Voice) -> dict[str, list[str]]:
    began, changes = {fighter["name"]: fighter for fighter in before}, dict[str, list[str]]()
    for now in outcome.fighters:
        name, was = now["name"], began[now["name"]]
        lines = [
            voice.words("changed.field", actor=name, field=field, was=was.get(field), now=value)
            for field, value in now.items()
            if field not in ("out", "withdrew") and value != was.get(field)
        ]
        if now["out"] != was["out"]:
            state = now.get("withdrew") or ("falls" if now["out"] else "standing")
            lines.append(voice.words("changed.state", actor=name, was="out" if was["out"] else "standing", now=state))
        if lines:
            changes[name] = lines
    return changes

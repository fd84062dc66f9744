"""All that the rules page shows of one text: its mistakes, its telling, a trial, and what accepting it would do."""

from collections.abc import Mapping

from roundkeeper.config.rules import AnyRuleset
from roundkeeper.desk.context import desk_key, language, told, words
from roundkeeper.desk.forms import Shown
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.wording import for_forum
from roundkeeper.operations.rule_trials import cast_for, try_out
from roundkeeper.operations.rulebooks import Examined, Mistake, examine, for_players, secrets_of, sections_of
from roundkeeper.setup.refitting import Values
from roundkeeper.setup.roster import header_of
from roundkeeper.setup.rule_change import Review, review
from roundkeeper.setup.rule_sources import sharing
from roundkeeper.setup.rule_texts import digest, own_text, text_in_force
from roundkeeper.store.rule_texts import RuleText
from roundkeeper_resolver.records.problems import ProblemError
from roundkeeper_resolver.trial import Said
from roundkeeper_templates.phrases import phrase, sentence


def editor_parts(fight: Fight, kept: RuleText) -> Shown:
    examined, sound = examine(kept.text, language()), examine(kept.sound, language()).book
    planned = review(fight, kept.text, values_in(kept.typed)) if examined.book else None
    return {
        "kept": kept,
        "mistakes": [(one.line, _worded(one), one.course) for one in examined.mistakes],
        "faulty": [one.line for one in examined.mistakes if one.line],
        "examples": len(examined.played),
        "loads": examined.book is not None,
        "sections": sections_of(sound, language()) if sound else [],
        "secrets": secrets_of(examined.book) if examined.book else [],
        "for_players": for_forum(fight, for_players(examined.book, fight.language)) if examined.book else "",
        "is_edited": kept.id != digest(text_in_force(fight) or own_text(fight)),
        "is_outdated": digest(own_text(fight)) not in (kept.base, kept.id),
        "review": planned,
        **(_reviewed(fight, planned) if planned else {}),
        **_tried(fight, kept.typed, examined, planned),
    }


def values_in(typed: Mapping[str, str]) -> Values:
    """A cell is named `value.FIELD.FIGHTER`."""
    cells = ((key.split(".", 2), value) for key, value in typed.items())
    return {(key[1], key[2]): value for key, value in cells if key[0] == "value" and key[2:]}


def _worded(mistake: Mistake) -> str:
    """Without its line, which is shown apart."""
    params = mistake.problem.params
    fault = words(desk_key(params["fault"]), **params["details"])
    if params["is_inherited"]:
        return f"{words('rules_page.inherited')} {', '.join(params['trail'])}: {fault}"
    return sentence(fault)


def _reviewed(fight: Fight, planned: Review) -> Shown:
    new, proposed, fitted = planned.rules.ruleset, planned.proposed, planned.fitted
    shown = {
        "asked": {name: _header(new, name) for name in fitted.asked if fight.ledger.find() and not planned.is_in_force},
        "required": [name for name in fitted.asked if new.fighter.model_fields[name].is_required()],
        "is_unfilled": fitted.fault is not None,
        "also_used_by": sharing(fight, fitted.sources.ruleset) if planned.rules.text else [],
        "is_new_file": not fight.config.path(fitted.sources.ruleset).exists(),
        "options": [_option(fight, key) for key in fitted.dropped_options],
    }
    if proposed is None:
        return shown
    old = fight.ruleset
    return shown | {
        "added": [_header(new, name) for name in proposed.added],
        "dropped": [_header(old, was) for was, name in proposed.renamed.items() if not name],
        "renamed": [f"{_header(old, was)} → {_header(new, name)}" for was, name in proposed.renamed.items() if name],
        "lost": [_header(old, name) for name in proposed.lost],
        "unfit": list(map(fight.voice.ruling, proposed.unfit)),
    }


def _header(ruleset: AnyRuleset, field: str) -> str:
    return header_of(ruleset, language(), field)


def _option(fight: Fight, key: str) -> str:
    try:
        return phrase(language(), f"option.{key}", labels=fight.ruleset.labels)
    except (KeyError, ProblemError):  # the rules that had it cannot be read
        return key


def _tried(fight: Fight, typed: Mapping[str, str], examined: Examined, planned: Review | None) -> Shown:
    shown: Shown = {"names": [], "are_samples": False, "trial": None, "trial_fault": ""}
    if planned is None:
        return shown
    turn, answer = ([typed.get(f"try.{one}{key}", "") for key in ("who", "words", "rolls")] for one in ("", "answer_"))
    try:
        cast = cast_for(fight, planned.rules, examined, planned.fitted.roster)
        shown |= {"names": cast.names, "are_samples": cast.are_samples}
        # The list falls back on its first line when other rules bring other fighters.
        turn[0] = turn[0] if turn[0] in cast.names else cast.names[0]
        answer[0] = answer[0] if answer[0] in cast.names else ""
        if any(turn[1:]):
            shown["trial"] = try_out(fight, cast, Said(*turn), Said(*answer))
    except ProblemError as problem:
        shown["trial_fault"] = told(problem)
    return shown

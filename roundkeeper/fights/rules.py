"""Rules that the GM has changed in mid-fight: what accepting them would do, or why they cannot be accepted."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256

from roundkeeper.config.roster import Fields, column_name, load_roster
from roundkeeper.config.rules import AnyRuleset, Rules, load_rules
from roundkeeper.failures import message_of
from roundkeeper.fights.fight import Fight, rules_in
from roundkeeper.fights.inputs import file_under
from roundkeeper.fights.roster import accepted_roster, present_fighters
from roundkeeper.rounds.differences import changed_lines
from roundkeeper.rounds.rule_changes import carried_fighters, composed, fields_in, renames, require_fit
from roundkeeper.store.drafts import Draft
from roundkeeper.store.fights import Round
from roundkeeper.store.roster_edits import RosterEdit
from roundkeeper.store.rules import RulesRow
from roundkeeper_resolver.bbcode import plain, without_controls
from roundkeeper_resolver.records.fighters import id_of
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_resolver.records.rounds import Remark, RoundFile
from roundkeeper_resolver.records.rulings import Ruling, Undo, not_undone
from roundkeeper_resolver.resolve import resolve
from roundkeeper_resolver.rulesets.registry import ruleset_of

_MOST_LINES, _LONGEST_LINE = 12, 200


@dataclass(frozen=True)
class Proposal:
    rules: RulesRow
    file: RoundFile  # the open round by them
    roster: list[Fields]  # as the GM last accepted it, in their fields
    added: list[str]  # fields
    renamed: dict[str, str]  # the new field by the old, or "" for one that is dropped
    lost: list[str]  # dropped fields that have changed in play
    unfit: list[Ruling]  # this round's rulings that they cannot play, which `file` undoes


def proposal(fight: Fight, current: Round) -> Proposal:
    """The config's rules, from the open round on. Raises BadInputError if the round cannot be played by them."""
    rules = load_rules(fight.config, fight.name)
    old, new = fight.ruleset, rules.ruleset
    proposed = proposal_of(fight, current, rules, load_roster(fight.config, fight.name, new), fight.settings.options)
    # It may be a renaming, which would give everyone their starting value back.
    for name in proposed.lost if proposed.added else ():
        added = [column_name(new, one) for one in proposed.added]
        raise BadInputError("rules.maybe_renamed", old=column_name(old, name), name=name, new=added)
    for ruling in proposed.unfit:
        raise BadInputError("rules.ruling", ruling=ruling.id, message=fight.voice.ruling(ruling))
    return proposed


def proposal_of(fight: Fight, current: Round, rules: Rules, roster: list[Fields], options: Fields) -> Proposal:
    """Any rules, with a roster and options that are written for them. It changes nothing."""
    stored = RulesRow.of_round(fight.db, fight.name, current.number)
    old, new, previous = rules_in(stored).ruleset, rules.ruleset, fight.approvals.published_draft(current.number - 1)
    accepted = _in_full(accepted_roster(fight), old)
    present = present_fighters(file_under(fight, current, previous, stored, stored.options))
    renamed = renames(old, new, present, roster)
    _require_no_lost_status(old, new, present)
    row = RulesRow(
        fight=fight.name,
        round=current.number,
        ruleset=rules.name,
        rulebook=rules.text,
        options=options,
        roster=roster,
        renamed=composed(stored.renamed if stored.round == current.number else {}, renamed),
    )
    file = file_under(fight, current, previous, row, row.options)
    require_fit(file.fighters, new)
    file, unfit = _without_unfit_rulings(file, new)
    # A row that is gone from the roster, and no longer fits, has nothing left to be compared with.
    listed = {name for one in (*roster, *file.fighters) for name in (one["name"], *one.get("former_names", ()))}
    kept = carried_fighters(accepted, new, renamed, [*file.fighters, *roster])
    kept = [fighter for fighter in kept if fighter["name"] in listed]
    require_fit(kept, new)
    fields = renamed["fields"]
    added = [name for name in new.columns if name not in (*fields_in(old, present), *fields.values())]
    lost = [name for name, becomes in fields.items() if not becomes and _has_changed(name, accepted, present)]
    return Proposal(row, file, kept, added, fields, lost, unfit)


def keep_proposal(fight: Fight, proposed: Proposal) -> None:
    proposed.rules.save(fight.db)
    fight.ledger.row().save(fight.db, roster=proposed.roster)
    RosterEdit.forget(fight.db, fight.name)


def rules_remark(fight: Fight, current: Round, draft: Draft, compose: Callable[[RoundFile], Draft]) -> Remark:
    """`draft` is the open round by its stored rules. A dismissal lasts until the rules are edited again."""
    named = fight.settings.ruleset
    try:
        proposed = proposal(fight, current)
        other = compose(proposed.file.model_copy(update={"remarks": draft.file.remarks}))
    except BadInputError as problem:
        fault = message_of(fight.language, problem)
        return Remark(code="rules_unusable", key=fault, params={"file": named, "fault": fault})
    old, new = draft.file.rulebook, proposed.file.rulebook
    params = {
        "file": named,
        "edits": _few(changed_lines(old, new)) if old and new else [],
        "changes": _few(changed_lines(plain(draft.outline()).text, plain(other.outline()).text)),
        **_field_changes(ruleset_of(draft.file), ruleset_of(proposed.file), proposed),
    }
    return Remark(code="rules_changed", key=sha256((new or named).encode()).hexdigest(), params=params)


def require_next_round_fits(fight: Fight, draft: Draft) -> None:
    """A correction hands its fighters to a round whose rules may have been changed since."""
    following = RulesRow.of_round(fight.db, fight.name, draft.file.round + 1)
    if following.round > draft.file.round:
        ruleset = rules_in(following).ruleset
        try:
            require_fit(carried_fighters(draft.outcome.fighters, ruleset, following.renamed, following.roster), ruleset)
        except BadInputError as problem:
            raise BadInputError("rules.next_round", fault=message_of(fight.language, problem)) from None


def _in_full(fighters: list[Fields], ruleset: AnyRuleset) -> list[Fields]:
    return [ruleset.fighter.parse(fighter).as_json() for fighter in fighters]


def _has_changed(field: str, accepted: list[Fields], present: list[Fields]) -> bool:
    began = {id_of(fighter): fighter for fighter in accepted}
    return any(fighter.get(field) != began.get(id_of(fighter), fighter).get(field) for fighter in present)


def _field_changes(old: AnyRuleset, new: AnyRuleset, proposed: Proposal) -> dict[str, list[str]]:
    renamed = proposed.renamed
    return {
        "added": [column_name(new, name) for name in proposed.added],
        "dropped": [column_name(old, was) for was, name in renamed.items() if not name],
        "renamed": [f"{column_name(old, was)} → {column_name(new, name)}" for was, name in renamed.items() if name],
    }


def _require_no_lost_status(old: AnyRuleset, new: AnyRuleset, present: list[Fields]) -> None:
    """Rules with no statuses at all would drop them silently, as they do any field that they lack."""
    for fighter in present if "statuses" in old.columns.keys() - new.columns.keys() else ():
        if statuses := [old.labels[f"status.{name}"] for name in fighter["statuses"]]:
            raise BadInputError("rules.statuses", actor=fighter["name"], statuses=statuses)


def _without_unfit_rulings(file: RoundFile, ruleset: AnyRuleset) -> tuple[RoundFile, list[Ruling]]:
    unfit: list[Ruling] = [one for one in not_undone(file.rulings) if one.kind == "announce" and not ruleset.announces]
    while True:
        undos = [Undo(id=f"unfit-{one.id}", ruling=one.id or "") for one in unfit]
        rest = file.model_copy(update={"rulings": [*file.rulings, *undos]})
        try:
            resolve(rest)
        except BadInputError as problem:
            found = re.match(r"rulings\[(\d+)\]", problem.place)
            if not found or (ruling := rest.rulings[int(found[1])]) in (*unfit, *undos):
                raise
            unfit.append(ruling)
        else:
            return rest, unfit


def _few(lines: list[str]) -> list[str]:
    shown = [without_controls(line)[:_LONGEST_LINE] for line in dict.fromkeys(lines)]
    return [*shown[:_MOST_LINES], "…"] if len(shown) > _MOST_LINES else shown

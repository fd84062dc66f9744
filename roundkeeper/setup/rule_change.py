"""Makes a text the fight's rules: first what that would do, then all of it as one entry of the log."""

import re
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from itertools import count

from roundkeeper.config.roster import Fields
from roundkeeper.config.rules import Rules, is_file
from roundkeeper.digests import digest
from roundkeeper.fights.beginning import is_untouched
from roundkeeper.fights.drafting import compose, current_draft, is_drafted, redraft
from roundkeeper.fights.fight import Fight, rules_in
from roundkeeper.fights.log import effect_between, recorded, undo_ruling
from roundkeeper.fights.roster import present_fighters
from roundkeeper.fights.rules import Proposal, keep_proposal, proposal_of
from roundkeeper.fights.standing import standing
from roundkeeper.operations.rulebooks import examine
from roundkeeper.rounds.differences import changed_lines
from roundkeeper.rounds.roster_changes import SheetEdits, plan_roster
from roundkeeper.setup.refitting import Refit, Values, refit
from roundkeeper.setup.rule_sources import Sources, differences, rewritten, sharing, sources_of, text_of
from roundkeeper.setup.rule_texts import is_edit_of, keep, rules_for, text_in_force, text_named
from roundkeeper.setup.rules import rulebooks_in
from roundkeeper.store.rules import RulesRow
from roundkeeper_resolver.bbcode import plain
from roundkeeper_resolver.records.problems import BadInputError, ProblemError
from roundkeeper_resolver.records.rounds import RoundFile
from roundkeeper_resolver.resolve import resolve


@dataclass
class Review:
    rules: Rules
    was: Sources
    fitted: Refit
    is_in_force: bool  # the fight goes by these rules already, so at most its files are mended
    obstacle: ProblemError | None = None
    proposed: Proposal | None = None  # None unless the fight is under way
    edits: list[str] = field(default_factory=list)  # of the text in force
    effect: list[str] = field(default_factory=list)
    summary: list[str] = field(default_factory=list)  # its lines, and the sums, that would go and come
    revealed: list[str] = field(default_factory=list)  # hidden fighters whom these rules would show
    roster_edits: list[str] = field(default_factory=list)  # those that the roster would then offer

    @property
    def changes_nothing(self) -> bool:
        return self.is_in_force and self.was.model_dump(include={"ruleset", "book"}) == self._new_book

    @property
    def stamp(self) -> str:
        """Changes with anything that the GM is shown."""
        unfit = self.proposed.unfit if self.proposed else []
        return digest(self.was, self.fitted.sources, self.effect, self.summary, unfit)

    @property
    def _new_book(self) -> Fields:
        return self.fitted.sources.model_dump(include={"ruleset", "book"})


def bring_up_to_date(fight: Fight) -> None:
    """A review compares with the kept draft. A fight that cannot be drafted may be about to be mended."""
    with suppress(ProblemError):
        if not is_drafted(fight):
            current_draft(fight)


def review(fight: Fight, text: str, values: Values) -> Review:
    """The text must be one that loads."""
    rules, was, stored = rules_for(fight, text), sources_of(fight), RulesRow.latest(fight.db, fight.name)
    old = text_in_force(fight) or text_named(fight) or ""
    if is_in_force := old.strip() == text.strip():
        rules = rules_in(stored) if stored else Rules(text=old) if was.book == old else rules
    named = _named(fight, rules, was)
    sources = was.model_copy(update={"ruleset": named, "book": rules.text or None})
    result = Review(rules, was, refit(fight, sources, rules.ruleset, values), is_in_force)
    result.edits = changed_lines(old, text) if old and is_edit_of(old, text) else []
    if not result.changes_nothing:
        try:
            _try(fight, result)
        except ProblemError as problem:
            if isinstance(problem, BadInputError):  # the page knows a field by its header alone
                problem.place = problem.place.partition(" (")[0]
            result.obstacle = problem
    return result


def accept_text(fight: Fight, text: str, values: Values, seen: str) -> Review:
    """`seen` is the stamp of the review that the GM had before them."""
    examined = examine(text, fight.config.language)
    if examined.book is None or (examined.mistakes and text != text_in_force(fight)):
        raise BadInputError("rules_page.has_mistakes")
    bring_up_to_date(fight)
    with fight.locked(), ExitStack() as files:
        planned = review(fight, text, values)
        if planned.obstacle:
            raise planned.obstacle
        if planned.changes_nothing:
            return planned
        if planned.stamp != seen:
            raise ProblemError("rules_page.look_again")
        was, new = planned.was, planned.fitted.sources
        if planned.is_in_force or fight.ledger.find() is None:
            files.enter_context(rewritten(fight, new))
        else:
            told = {"sources": differences(was, new), "is_new_file": not fight.config.path(new.ruleset).exists()}
            with recorded(fight, "rules", **told):
                files.enter_context(rewritten(fight, new))
                _store(fight, planned)
                redraft(fight)  # it stores the roster's rows that it finds agreed, and an undo must take those too
    if was.book:
        keep(fight, was.book, typed={})
    return planned


def _named(fight: Fight, rules: Rules, was: Sources) -> str:
    """The config's `ruleset` for these rules. Another fight's file, and a different book's, is never written."""
    if rules.name:
        return rules.name
    if was.book == rules.text:
        return was.ruleset
    is_own = is_file(was.ruleset) and not sharing(fight, was.ruleset)
    if is_own and not fight.config.path(was.ruleset).exists():
        return was.ruleset
    for name in rulebooks_in(fight.config.file.parent):
        if text_of(fight.config, name) == rules.text:
            return name
    if is_own and was.book is not None and is_edit_of(was.book, rules.text):
        return was.ruleset
    stem = re.sub(r"[^\w-]+", "-", fight.name).strip("-")[:60] or "fight"
    names = (f"{stem}-rules{f'-{number}' if number > 1 else ''}.toml" for number in count(1))
    return next(name for name in names if not fight.config.path(name).exists() and not sharing(fight, name))


def _try(fight: Fight, result: Review) -> None:
    fitted, row, new = result.fitted, fight.ledger.find(), result.rules.ruleset
    if fitted.sources.table != result.was.table and (others := sharing(fight, fight.settings.roster or "", "roster")):
        raise ProblemError("rules_page.shared_roster", fights=others)
    try:
        new.options.parse(fitted.sources.options)
    except BadInputError as problem:
        option = new.labels.get(f"option.{problem.place.lstrip('.')}", problem.place)
        raise BadInputError("rules_page.option_needed", option=option) from None
    if row is None or result.is_in_force:
        return
    now = standing(fight)
    if now.state in ("approved", "published"):
        raise ProblemError("round.frozen" if now.approval else "rules_page.over", round=now.round)
    if now.correction:
        raise ProblemError("rules.reopened", round=now.round)
    if fitted.fault:
        raise fitted.fault
    if is_untouched(fight, row):
        keys = {"ruleset": result.rules.name, "rulebook": result.rules.text, "options": fitted.sources.options}
        resolve(RoundFile.parse(keys | {"fighters": fitted.roster}))
    else:
        _play(fight, result)


def _play(fight: Fight, result: Review) -> None:
    current, fitted = fight.ledger.open_round(), result.fitted
    proposed = result.proposed = proposal_of(fight, current, result.rules, fitted.roster, fitted.sources.options)
    present = present_fighters(proposed.file)
    plan = plan_roster(result.rules.ruleset, proposed.roster, fitted.roster, present, SheetEdits(), {})
    result.roster_edits = list(map(fight.voice_for(result.rules.ruleset).ruling, plan.rulings))
    if before := fight.drafts.draft():
        remarks = [one for one in before.file.remarks if not one.code.startswith("rules_")]
        after = compose(fight, current, proposed.file.model_copy(update={"remarks": remarks}))
        result.effect = effect_between(fight, before, after)
        shown = {row["name"] for row in before.outcome.public.fighters}
        result.revealed = [row["name"] for row in after.outcome.public.fighters if row["name"] not in shown]
        old, new = ("\n".join([one.body, *(line["text"] for line in one.result["trace"])]) for one in (before, after))
        result.summary = changed_lines(plain(old).text, plain(new).text)


def _store(fight: Fight, planned: Review) -> None:
    if proposed := planned.proposed:
        keep_proposal(fight, proposed)
        for ruling in proposed.unfit:
            undo_ruling(fight, proposed.rules.round, ruling.id or "")
        return
    # `begin` would start the fight over, and forget its log.
    row, rules, roster = fight.ledger.row(), planned.rules, planned.fitted.roster
    row.save(fight.db, fighters=roster, roster=roster)
    stored = RulesRow.of_round(fight.db, fight.name, row.first_round)
    stored.save(fight.db, ruleset=rules.name, rulebook=rules.text, options=fight.settings.options)

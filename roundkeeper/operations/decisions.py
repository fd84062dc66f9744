"""The GM's decisions on the open round."""

import re
from collections.abc import Sequence

from roundkeeper.config.roster import column_name
from roundkeeper.config.rules import AnyRuleset
from roundkeeper.config.table import folded
from roundkeeper.fights.beginning import begin, has_other_rules
from roundkeeper.fights.drafting import open_round_file, redraft
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.log import recorded
from roundkeeper.fights.questions import counted_versions, recent_posts
from roundkeeper.fights.rules import keep_proposal, proposal
from roundkeeper.fights.standing import standing
from roundkeeper.operations.refusals import as_meant, check_dismissal, checked
from roundkeeper.rounds.boundaries import posts_named
from roundkeeper.rounds.remarks import author
from roundkeeper.rounds.resolving import resolve
from roundkeeper.store.decisions import RULINGS
from roundkeeper.store.drafts import Draft
from roundkeeper_resolver.records.problems import BadInputError, ProblemError
from roundkeeper_resolver.records.rounds import RoundFile
from roundkeeper_resolver.records.rulings import Dismiss, Ruling, TurnRuling
from roundkeeper_resolver.resolve import basis_of
from roundkeeper_resolver.rulesets.registry import ruleset_of


def rule(fight: Fight, rulings: Sequence[Ruling]) -> Draft:
    """Stores all the rulings, or none if the round does not resolve with them."""
    with fight.locked(), recorded(fight, RULINGS):
        require_unapproved(fight)
        if any(ruling.kind in ("finish", "withdraw") for ruling in rulings) and standing(fight).state == "published":
            raise ProblemError("round.over")
        return add_rulings(fight, rulings, judged=True)


def fix_for(fight: Fight, finding_id: str, choice: int) -> Ruling:
    """One of a finding's ready fixes, from 1, as the GM last saw them."""
    draft = fight.drafts.draft()
    finding = next((one for one in draft.outcome.findings if one.id == finding_id), None) if draft else None
    if finding is None:
        raise BadInputError("round.no_finding", finding=finding_id)
    if not 1 <= choice <= len(finding.fixes):
        raise BadInputError("round.no_fix", choice=choice, fixes=len(finding.fixes))
    return finding.fixes[choice - 1]


def accept_rules(fight: Fight) -> Draft:
    """The config's rules hold from the open round on. Earlier rounds keep theirs."""
    with fight.locked(), recorded(fight, "rules"):
        require_unapproved(fight)
        if (current := fight.ledger.open_round()).edition > 1:
            raise ProblemError("rules.reopened", round=current.number)
        begin(fight)
        if has_other_rules(fight):
            keep_proposal(fight, proposal(fight, fight.ledger.open_round()))
        return redraft(fight)


def take_post(fight: Fight, reference: str) -> Draft:
    """Moves a post that no summary counted into the open round."""
    with fight.locked(), recorded(fight, "take") as told:
        require_unapproved(fight)
        current = fight.ledger.open_round()
        closed = [one for one in recent_posts(fight, current) if one.round < current.number and not one.post.gm]
        counted = counted_versions(fight, closed, None)
        # A roll that a reopened round is owed can only be posted after its summary.
        later = [one for one in fight.posts.of_round(current.number + 1) if fight.watches(one) and not one.taken]
        free = [*(one for one in closed if one.post.id not in counted), *later]
        found = posts_named(reference, free, fight.config.zone)
        if len(found) != 1:
            raise BadInputError("round.no_post_to_take", post=reference)
        fight.posts.move(found[0], current.number, taken=True)
        told |= {"post": found[0].post.id, "author": author(found[0].post)}
        return redraft(fight)


def require_unapproved(fight: Fight) -> None:
    if approval := fight.approvals.pending_summary():
        raise ProblemError("round.frozen", round=approval.round)
    if fight.ledger.find() is None:
        redraft(fight)


def add_rulings(fight: Fight, rulings: Sequence[Ruling], *, judged: bool = False) -> Draft:
    """`judged`: they are the GM's own words, and each must do what it says."""
    file = open_round_file(fight)
    try:
        for place, ruling in enumerate(rulings, len(fight.ledger.rulings(file.round)) + 1):
            if isinstance(ruling, Dismiss):
                check_dismissal(ruling, redraft(fight).outcome)
            new = _stamped(as_meant(file, ruling) if judged else ruling, place, file)
            new = checked(file, new) if judged else new
            fight.ledger.add_ruling(file.round, place, new)
            file = file.model_copy(update={"rulings": [*file.rulings, new]}) if judged else file
        return redraft(fight)
    except BadInputError as problem:
        if not problem.source:
            problem.place = _as_typed(problem.place, fight.ruleset)
        raise


def _as_typed(place: str, ruleset: AnyRuleset) -> str:
    """The GM wrote no round file, so of a place in one they know only the fighter's field."""
    field = re.match(r"rulings\[\d+\]\.(?:fields|fighter)\.(\w+)", place)
    return column_name(ruleset, field[1]) if field else ""


def _stamped(ruling: Ruling, place: int, file: RoundFile) -> Ruling:
    """With its id, and with what the fighter had declared when it was made."""
    if isinstance(ruling, TurnRuling) and ruleset_of(file).by_posts:
        ruling = ruling.model_copy(update={"post": _turn_of(ruling, file)})
    stamps = {"id": str(place)}
    if isinstance(ruling, TurnRuling) and ruling.basis is None:
        stamps["basis"] = basis_of(file, ruling.actor, ruling.post)
    return ruling.model_copy(update=stamps)


def _turn_of(ruling: TurnRuling, file: RoundFile) -> str | None:
    """The post of the turn that is meant, so that the ruling stays with it when the fighter moves again."""
    turns = [one for one in resolve(file).declarations if one.post]
    own = list(dict.fromkeys(one.post for one in turns if folded(one.actor) == folded(ruling.actor)))
    if ruling.post is None or ruling.post in own:
        return ruling.post or next(reversed(own), None)
    is_anothers = bool(own) and any(one.post == ruling.post for one in turns)
    if is_anothers or all(post.id != ruling.post for post in file.posts):
        raise BadInputError("round.no_turn", post=ruling.post, actor=ruling.actor, posts=own)
    return ruling.post

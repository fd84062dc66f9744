"""What `status`, `history` and `export` tell, as JSON."""

from dataclasses import asdict
from datetime import datetime
from typing import Any

from roundkeeper.fights.absences import absences, missed_rounds, rejected_rounds
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.standing import standing
from roundkeeper.operations.listing import decisions_of
from roundkeeper.store.cautions import cautions_of
from roundkeeper.store.drafts import Draft
from roundkeeper.store.outages import unrecorded_failure
from roundkeeper_resolver.records.fighters import id_of
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_resolver.records.rounds import RoundFile
from roundkeeper_templates.phrases import phrase

Json = dict[str, Any]


def overview(fight: Fight, *, at_desk: bool = False) -> Json:
    now, health, pending = standing(fight), fight.health(), fight.approvals.pending()
    blank: Json = {"draft_id": None, "waiting_for": [], "errors": 0, "warnings": 0, "finished": False, "winner": None}
    return {
        "fight": fight.name,
        "title": fight.title,
        **(now.glance.as_json() if now.glance else blank),
        "paused": fight.settings.paused,
        "archived": fight.settings.archived,
        "round": now.round,
        "state": now.state,
        "correction": now.correction,
        "to_paste": bool(now.approval and now.approval.manual),
        "held": any(map(fight.approvals.is_held, pending)),
        "announcements": list(dict.fromkeys(one.kind for one in pending if one.kind != "summary")),
        "cautions": list(cautions_of(fight.db, fight.name, at_desk=at_desk).values()),
        "deadline": _moment(fight, now.deadline),
        "last_read": _moment(fight, health.last_read),
        "failure": unrecorded_failure(fight.config.file, fight.name)
        or (health.failure_at_desk if at_desk else health.failure),
        **({} if fight.effect is None else {"effect": fight.effect}),
    }


def round_in_full(fight: Fight, draft: Draft) -> Json:
    decisions = decisions_of(fight, draft)
    told = {one.id: {"message": one.message, "replaced_by": one.replaced_by} for one in decisions}
    return {
        **draft.result,
        **overview(fight),
        # A poll may have redrafted since `draft` was read, and the id must be that of the text shown.
        **draft.glance().as_json(),
        "rulings": [ruling | told.get(ruling["id"], {}) for ruling in draft.rulings],
        "decisions": list(map(asdict, decisions)),
        "changed_under_prose": draft.changed_under_prose,
        "stale_wordings": [one.as_json() for one in draft.stale_wordings],
        "missed_rounds": missed_rounds(fight),
        "rejected_rounds": rejected_rounds(fight),
        "missed_in_a_row": {name: len(one.run) for name, one in absences(fight).items() if one.run},
    }


def history(fight: Fight) -> list[Json]:
    rounds: list[Json] = []
    last_rules = None
    for approval in fight.approvals.published_summaries():
        draft, row = fight.approvals.draft(approval), fight.ledger.round(approval.round)
        rules = (draft.file.ruleset, draft.file.rulebook)
        out_before = {id_of(fighter) for fighter in draft.file.fighters if fighter.get("out")}
        out_now = [one for one in draft.outcome.fighters if one.get("out") and id_of(one) not in out_before]
        summaries = [one for one in fight.approvals.of_round(approval.round) if one.kind == "summary"]
        rejected = fight.approvals.rejected(approval)
        rounds.append(
            {
                "round": approval.round,
                "approved": _moment(fight, approval.approved),
                "by_hand": not fight.approvals.copies(approval),
                "corrections": sum(one.state == "published" for one in summaries) - 1,
                "reopened": row is not None and not row.closed,
                "rules_changed": last_rules not in (None, rules),
                "fallen": [one["name"] for one in out_now if "withdrew" not in one],
                "withdrew": [_withdrawal(fight, one) for one in out_now if "withdrew" in one],
                "missed": [name for name in approval.missed if name not in rejected],
                "rejected": rejected,
                "finished": draft.outcome.finished,
                "winner": draft.outcome.winner,
                "summary": approval.text,
            }
        )
        last_rules = rules
    return rounds


def _withdrawal(fight: Fight, fighter: Json) -> Json:
    name, how = fighter["name"], fighter["withdrew"]
    message = phrase(fight.language, "decision.withdraw", actor=name, how=how, name_forms={name: fighter})
    return {"name": name, "how": how, "message": message}


def published_round_file(fight: Fight, number: int) -> RoundFile:
    if (draft := fight.approvals.published_draft(number)) is None:
        raise BadInputError("round.no_such_round", round=number)
    return draft.file


def _moment(fight: Fight, moment: datetime | None) -> str | None:
    return moment.astimezone(fight.config.zone).isoformat(timespec="seconds") if moment else None

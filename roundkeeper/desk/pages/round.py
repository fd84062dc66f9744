"""The open round, with what needs the GM first."""

from flask import g, request

from roundkeeper.desk.fighters import Row, by_side, fighter_rows, turns_of
from roundkeeper.desk.findings import cards
from roundkeeper.desk.forms import Page, Shown, done, given, not_done, page_url, require_same_round
from roundkeeper.desk.pages.deciding import enter, fix, for_rulings, order, rule, typed_orders, typed_outcomes, undo
from roundkeeper.desk.pages.stepping import ON_A_STEP
from roundkeeper.desk.pictures.field import field_of
from roundkeeper.desk.posts import shown_post
from roundkeeper.desk.queue import shown_queue
from roundkeeper.desk.reminders import reminders_of
from roundkeeper.desk.site import is_polled
from roundkeeper.fights.absences import absences
from roundkeeper.fights.drafting import latest_draft
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.seen import require_no_unseen_approval
from roundkeeper.operations import approval, closings, corrections, deadlines, decisions, roster
from roundkeeper.operations.course import drafted_passage
from roundkeeper.operations.listing import decisions_of
from roundkeeper.operations.orders import Repeat, digest_of, repeat_orders, repeats_in
from roundkeeper.operations.queue import queue_of
from roundkeeper.operations.reports import overview
from roundkeeper.operations.unread import are_outcomes_entered, mark_read, unread_posts
from roundkeeper.worker.sweep import sweep
from roundkeeper_resolver.records.problems import ProblemError
from roundkeeper_resolver.rulesets.registry import ruleset_of


def show(fight: Fight) -> Shown:
    draft = latest_draft(fight)
    common, rows, ruleset = for_rulings(draft), fighter_rows(draft), ruleset_of(draft.file)
    found, unread = cards(fight, draft, common["aiming"]), unread_posts(fight, draft)
    repeats = repeats_in(draft)
    return common | {
        "queue": shown_queue(fight, queue_of(fight, draft, unread, repeats, is_broken=g.fault is not None), found),
        "notes": [card for card in found.values() if card.finding.severity == "note"],
        "turns": turns_of(draft, rows) if ruleset.by_posts else [],
        "to_enter": [row for row in rows.values() if row.began_standing and are_outcomes_entered(ruleset)],
        "typed_outcomes": typed_outcomes(),
        "decisions": decisions_of(fight, draft),
        "picture": field_of(draft, drafted_passage(fight, draft)),
        "sides": by_side(rows),
        "npcs": _taking_orders(rows, repeats),
        "repeats": repeats,
        "repeats_digest": digest_of(repeats),
        "typed_orders": typed_orders(),
        "unread": unread,
        "shown_post": shown_post,
        "health": fight.health(),
        "polled": is_polled(fight),
        "chase": reminders_of(fight, draft),
        "absences": absences(fight),
        "overview": overview(fight, at_desk=True),
    }


def poll(fight: Fight) -> None:
    fight.require_active()
    for problem in sweep(fight.config, [fight.name], back_off=False).values():
        raise problem
    done("desk.polled")


def repeat(fight: Fight) -> None:
    require_same_round(fight)
    done("orders.repeated", count=sum(one.ruling is not None for one in repeat_orders(fight, given("shown"))))


def set_deadline(fight: Fight) -> None:
    require_same_round(fight)
    deadlines.set_deadline(fight, given("when"))
    done("desk.deadline_set")


def take(fight: Fight) -> None:
    require_same_round(fight)
    decisions.take_post(fight, given("post"))
    done("desk.taken")


def close(fight: Fight) -> str:
    require_same_round(fight)
    require_no_unseen_approval(fight, given("state"))
    closed = closings.close(fight, [given("post")])
    done("desk.closed", round=closed.round)
    if closed.owing:
        not_done("desk.closed_owing", names=closed.owing)
    return page_url(fight, "round")


def accept_roster(fight: Fight) -> None:
    require_same_round(fight)
    roster.accept_roster(fight)
    done("desk.roster_accepted")


def accept_rules(fight: Fight) -> None:
    require_same_round(fight)
    decisions.accept_rules(fight)
    done("desk.rules_accepted")


def reopen(fight: Fight) -> str:
    require_same_round(fight)
    done("cli.reopened", round=corrections.reopen(fight).file.round)
    return page_url(fight, "round")


def abandon(fight: Fight) -> None:
    require_same_round(fight)
    corrections.abandon(fight)
    done("cli.not_corrected")


def withdraw(fight: Fight) -> None:
    """A call or a reminder that has not reached the forum yet."""
    require_same_round(fight)
    if fight.approvals.pending_summary():
        raise ProblemError("desk.approved_meanwhile")
    done("cli.cancelled_held" if approval.cancel(fight) else "cli.cancelled")


def mark_seen(fight: Fight) -> None:
    mark_read(fight, request.form.getlist("seen"))


def _taking_orders(rows: dict[str, Row], repeats: list[Repeat]) -> list[Row]:
    """Those who lack an order come first."""
    lacking = dict.fromkeys(one.actor for one in repeats)
    npcs = [name for name, row in rows.items() if row.fighter.get("npc") and row.began_standing]
    return [rows[name] for name in lacking | dict.fromkeys(npcs)]


_ON_THE_ROUND = (poll, set_deadline, take, close, accept_roster, accept_rules, reopen, abandon, withdraw, mark_seen)
Page("round", "/", show, fix, rule, order, repeat, enter, undo, *ON_A_STEP, *_ON_THE_ROUND)

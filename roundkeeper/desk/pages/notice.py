"""A call for rolls or a reminder: read it, then publish it or copy it."""

from flask import request

from roundkeeper.desk.forms import Page, Shown, done, page_url
from roundkeeper.desk.reminders import reminders_of
from roundkeeper.desk.site import dialect_of, is_pasted, room_links
from roundkeeper.fights.absences import absences
from roundkeeper.fights.announcements import Announcement
from roundkeeper.fights.drafting import latest_draft
from roundkeeper.fights.fight import Fight
from roundkeeper.operations.announcing import notice_text, publish_notice
from roundkeeper_resolver.records.problems import ProblemError
from roundkeeper_scraper.private_text import without_private_text


def show(fight: Fight) -> Shown:
    shown: Shown = {
        "kind": _kind(),
        "dialect": dialect_of(fight),
        "pasted": is_pasted(fight),
        "rooms": room_links(fight),
    }
    try:
        text = notice_text(fight, _kind())
        shown |= {"text": text, "open_text": without_private_text(text)}
    except ProblemError as problem:
        shown |= {"text": None, "reason": problem}
    is_reminder = _kind() == "reminder" and fight.drafts.key() is not None
    chase = reminders_of(fight, latest_draft(fight)) if is_reminder else None
    return shown | {"chase": chase, "absences": absences(fight) if is_reminder else {}}


def publish(fight: Fight) -> str:
    approved = publish_notice(fight, _kind(), request.form["seen"].replace("\r\n", "\n"))
    if approved is None or approved.manual:
        raise ProblemError("desk.paste_notice")
    unseen = "publish.held" if fight.approvals.is_held(approved) else "publish.not_seen"
    done("cli.notice_published" if approved.state == "published" else unseen)
    return page_url(fight, "round")


def _kind() -> Announcement:
    return "reminder" if request.args.get("kind") == "reminder" else "call"


Page("notice", "/notice", show, publish)

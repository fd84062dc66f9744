"""The draft: edit it beside its preview, approve it, and see it onto the forum."""

from dataclasses import replace

from flask import abort, g, request

from roundkeeper.desk.context import named_fight
from roundkeeper.desk.forms import Page, Shown, done, fight_pages, given, page_url, require_same_round
from roundkeeper.desk.markup import as_html
from roundkeeper.desk.pages.round import close
from roundkeeper.desk.posts import shown_post
from roundkeeper.desk.site import dialect_of, is_pasted, is_polled, room_links
from roundkeeper.fights.drafting import current_draft, latest_draft
from roundkeeper.fights.ends import possible_ends
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.standing import standing, unread_words
from roundkeeper.operations import approval, editing
from roundkeeper.operations.editing import LONGEST_PROSE, Opened, save_edit
from roundkeeper.rounds.lines.carrying import shown_text
from roundkeeper.rounds.remarks import owed
from roundkeeper.store.approvals import Approval
from roundkeeper.worker.sweep import sweep
from roundkeeper_resolver.records.problems import ProblemError


def show(fight: Fight) -> Shown:
    draft = latest_draft(fight)
    if draft.body != draft.generated and not draft.lines:
        draft = current_draft(fight)  # format 1 kept it, with no lines to edit
    opened, text, unsaved = Opened.on(draft), draft.body, g.get("unsaved")
    is_editable = standing(fight).state in ("collecting", "ready")
    if unsaved is not None and is_editable and _opened().round == draft.file.round:
        opened, text, unsaved = replace(opened, generated=_opened().generated), unsaved, None
    return {
        "draft": draft,
        "opened": opened,
        "text": text,
        "unsaved": unsaved,
        "earlier": {one.id: shown_text(one.lines) for one in editing.earlier_wordings(fight, draft)},
        "dialect": dialect_of(fight),
        "held": any(map(fight.approvals.is_held, fight.approvals.pending())),
        "pasted": is_pasted(fight),
        "rooms": room_links(fight),
        "questions": [shown_post(stored.post) for stored in unread_words(fight, draft)],
        "owing": [one.actor for one in owed(draft.outcome)],
        "own_posts": [shown_post(stored.post) for stored in possible_ends(fight, fight.ledger.open_round())],
    }


def save(fight: Fight) -> None:
    _save(fight)
    done("desk.saved")


def reset(fight: Fight) -> None:
    editing.reset(fight, _opened())
    done("desk.was_reset")


def restore(fight: Fight) -> None:
    editing.restore(fight, given("wording"), _opened())
    done("editor.restored")


def keep_mine(fight: Fight) -> None:
    editing.settle(fight, keep=[given("wording")], number=_round())
    done("editor.kept_mine")


def take_computed(fight: Fight) -> None:
    editing.settle(fight, take=[given("wording")], number=_round())
    done("editor.took_computed")


def approve(fight: Fight) -> str:
    opened = _opened()
    draft_id = _save(fight) if opened.is_edited(request.form["text"]) else opened.draft_id
    return _publish(fight, draft_id, force="force" in request.form)


def retry(fight: Fight) -> str:
    _shown_approval(fight)  # or a withdrawn draft would be approved anew
    return _publish(fight, given("draft_id"), force=False)


def cancel(fight: Fight) -> None:
    require_same_round(fight)
    if given("approval"):
        _shown_approval(fight)
    done("cli.cancelled_held" if approval.cancel(fight) else "cli.cancelled")


def posted(fight: Fight) -> str:
    """The GM says that they have pasted the summary, and the forum is asked whether that is so."""
    _shown_approval(fight)
    for problem in sweep(fight.config, [fight.name], back_off=False).values():
        raise problem
    if (pasted := _shown_approval(fight)).state != "published":
        raise ProblemError("desk.not_found_yet", polled=is_polled(fight))
    done("cli.published", round=pasted.round)
    return page_url(fight, "round")


@fight_pages.post("/preview")
def preview(name: str) -> str:
    with named_fight(name) as fight:
        return as_html(request.form["text"].replace("\r\n", "\n")[:LONGEST_PROSE], dialect=dialect_of(fight))


def _round() -> int:
    return request.form.get("round", type=int) or abort(400)


def _opened() -> Opened:
    form = request.form
    return Opened(form["draft_id"], _round(), form["generated"], form["body_digest"], form["prose_digest"])


def _shown_approval(fight: Fight) -> Approval:
    """The one that the page showed, unless it has been withdrawn or replaced since."""
    number = _round()
    summaries = [one for one in fight.approvals.of_round(number) if one.kind == "summary"] if 0 < number < 2**31 else []
    last = summaries[-1] if summaries else None
    if last is None or last.state not in ("approved", "published") or given("approval") not in ("", str(last.id)):
        raise ProblemError("desk.approval_withdrawn")
    return last


def _save(fight: Fight) -> str:
    g.unsaved = request.form["text"].replace("\r\n", "\n")
    draft_id = save_edit(fight, _opened(), g.unsaved)
    del g.unsaved
    return draft_id


def _publish(fight: Fight, draft_id: str, *, force: bool) -> str:
    approved = approval.approve(fight, draft_id, force=force)
    if approved.state == "published":
        done("cli.published", round=approved.round)
        return page_url(fight, "round")
    if not approved.manual and not fight.approvals.is_held(approved):
        raise ProblemError("publish.not_seen")
    return page_url(fight, "draft", _anchor="copy")


Page("draft", "/draft", show, save, reset, restore, keep_mine, take_computed, approve, retry, cancel, posted, close)

"""Ends a round at its summary, whoever wrote it."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from roundkeeper import clock
from roundkeeper.fights.drafting import compose, lookalikes, open_round_file, redraft
from roundkeeper.fights.ends import end_named, landing_at, latest_time, require_all_counted_before
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.inputs import options_after
from roundkeeper.fights.questions import own_posts, unapproved_copies
from roundkeeper.fights.silent_players import add_summary
from roundkeeper.fights.timeline import sort_posts
from roundkeeper.fights.wording import parts_of
from roundkeeper.rounds import likeness, markers
from roundkeeper.rounds.boundaries import Landing, ends_at, landing_of
from roundkeeper.store.approvals import Approval, Copy
from roundkeeper.store.drafts import Draft
from roundkeeper.store.fights import Round
from roundkeeper_resolver.records.outcomes import Outcome
from roundkeeper_resolver.records.rounds import RoundFile
from roundkeeper_resolver.resolve import resolve


def finish_round(fight: Fight, approval: Approval, landings: Sequence[Landing], *, all_read: bool) -> None:
    """The approved summary now stands on the forum. With `all_read`, every thread has been read since."""
    with fight.transaction():
        current = fight.ledger.open_round()
        following = fight.ledger.round(current.number + 1)
        faulty = _faulty_in_next_round(fight, current) if following else set()
        approval.save(fight.db, state="published")
        current.save(fight.db, closed=True)
        options = options_after(fight, current)
        if following is None:
            counted = {post.id for post in fight.approvals.draft(approval).file.posts}
            _end_at(fight, current.number, landings, counted, all_read=all_read)
            is_timed = all(one.is_dated for one in landings) and not any(
                copy.held for copy in fight.approvals.copies(approval)
            )
            opened = None if is_timed else clock.now()
            Round(fight=fight.name, number=current.number + 1, options=options, opened=opened).save(fight.db)
        else:
            # A correction moves no boundary.
            following = following.save(fight.db, options=options)
            following.save(fight.db, spoiled=following.spoiled | _spoiled(fight, faulty))
        for unsent in fight.approvals.pending():
            unsent.save(fight.db, state="cancelled")
        fight.drafts.drop()


def landed_copy(fight: Fight, approval: Approval, copy: Copy) -> Landing:
    assert copy.post is not None
    stored = fight.posts.by_serial(copy.post)
    was_counted = any(post.id == stored.post.id for post in fight.approvals.draft(approval).file.posts)
    is_older = was_counted or stored.round < approval.round
    landing = landing_of(stored, approval.marker_of(copy.part), is_older=is_older, latest=latest_time(fight))
    if copy.merged_at is not None and not landing.in_place:
        is_dated = stored.post.edited is not None and stored.post.edited.timestamp() == copy.merged_at
        landing = replace(landing, at=copy.merged_at, is_dated=is_dated, ends_its_thread=True)
    # The GM may paste a summary, and add its marker only once the players have gone on.
    was_marked_late = landing.in_place and stored.serial <= copy.last_before
    return landing if was_marked_late else replace(landing, last_before=copy.last_before)


def close_at(fight: Fight, references: Sequence[str], *, all_read: bool) -> None:
    """Ends the round at posts of the GM's own, at most one in each room."""
    with fight.transaction():
        current = fight.ledger.open_round()
        posts = [end_named(fight, current, reference) for reference in references]
        landings = {stored.thread: landing_at(fight, current, stored) for stored in posts}
        if approval := fight.approvals.pending_summary():
            landed = [copy for copy in fight.approvals.copies(approval) if copy.post]
            landings = {copy.room: landed_copy(fight, approval, copy) for copy in landed} | landings
            require_all_counted_before(fight, list(landings.values()))
        else:
            if current.edition == 1:
                _end_at(fight, current.number, list(landings.values()), (), all_read=all_read)
            draft = _with_no_question(fight, current, open_round_file(fight)).with_text(posts[0].post.text)
            approval = add_summary(fight, draft, manual=True)
        finish_round(fight, approval, list(landings.values()), all_read=all_read)


def adopt_pasted_draft(fight: Fight) -> None:
    """A draft that the GM posted without approving it is approved by that, if it tells what the posts before it do.

    It is known by its marker or, without one, by all of its words.
    """
    current = fight.ledger.open_round()
    if fight.approvals.pending_summary() or not own_posts(fight, current):
        return
    pasted = unapproved_copies(fight, current) or lookalikes(fight, current, redraft(fight).body)
    if not pasted:
        return
    landing, file = landing_at(fight, current, pasted[0]), open_round_file(fight)
    before = {stored.post.id for stored in fight.posts.of_round(current.number) if landing.is_after(stored)}
    posts = [post for post in file.posts if post.id in before]
    draft = _with_no_question(fight, current, file.model_copy(update={"posts": posts}))
    if markers.carries(pasted[0], draft.marker) or likeness.contains(pasted[0].post.text, draft.body):
        with fight.transaction():
            approval = add_summary(fight, draft, manual=fight.settings.publish == "manual")
            fight.approvals.plan(approval, parts_of(fight, draft.text, draft.marker), fight.summary_rooms)


def _end_at(
    fight: Fight, number: int, landings: Sequence[Landing], counted: Collection[str], *, all_read: bool
) -> None:
    """The round keeps what its summary counted and what was written before anyone could read that."""
    last_before = {one.post.thread: one.last_before for one in landings}
    elsewhere = min(last_before.values())
    last_read = fight.posts.last_serial() if all_read else 0
    fight.ledger.replace_boundaries(number, ends_at(fight.name, number, landings, last_read))
    sort_posts(
        fight, number, lambda one: one.post.id in counted or one.serial <= last_before.get(one.thread, elsewhere)
    )


def _with_no_question(fight: Fight, current: Round, file: RoundFile) -> Draft:
    remarks = [remark for remark in file.remarks if remark.code != "maybe_closed"]
    return compose(fight, current, file.model_copy(update={"remarks": remarks}))


def _errors(outcome: Outcome) -> set[tuple[str | None, str]]:
    return {(finding.actor, finding.code) for finding in outcome.findings if finding.severity == "error"}


def _faulty_in_next_round(fight: Fight, corrected: Round) -> set[tuple[str | None, str]]:
    corrected.save(fight.db, closed=True)
    return _errors(resolve(open_round_file(fight)))


def _spoiled(fight: Fight, faulty_before: set[tuple[str | None, str]]) -> dict[str, str]:
    outcome = resolve(open_round_file(fight))
    actors = {actor for actor, _ in _errors(outcome) - faulty_before}
    return {
        finding.actor: finding.post
        for finding in outcome.findings
        if finding.actor in actors and finding.actor and finding.post
    }

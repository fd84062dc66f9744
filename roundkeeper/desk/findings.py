"""A finding as a card: the post at fault, and what the GM can do about it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from roundkeeper.desk.context import desk_key, word_for, words
from roundkeeper.desk.plain_words import plain_params
from roundkeeper.desk.posts import ShownPost, shown_post
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.standing import standing
from roundkeeper.operations.aiming import Aim, Aiming
from roundkeeper.operations.queue import open_findings
from roundkeeper.operations.refusals import can_dismiss
from roundkeeper.store.drafts import Draft
from roundkeeper_resolver.records.outcomes import Finding
from roundkeeper_resolver.records.posts import Post
from roundkeeper_resolver.records.rulings import Dismiss, Enter, Link, Ruling, Void, with_options
from roundkeeper_resolver.rulesets.registry import ruleset_of
from roundkeeper_templates.phrases import sentence
from roundkeeper_templates.render import Voice

# The application's own remarks are settled by an action of the round's page, not by a ruling.
_REMEDIES = {
    "post_before_summary": "take",
    "post_before_start": "take",
    "changed_before_summary": "reopen",
    "unknown_marker": "close",
    "boundary_tie": "take",
    "maybe_closed": "close",
    "roster_changed": "accept_roster",
    "rules_changed": "accept_rules",
    "roll_after_close": "reopen",
    "closed_with_roll_owed": "reopen",
    "roll_for_correction": "take",
}


@dataclass(frozen=True)
class Button:
    label: str
    ruling: str  # as JSON, so that a stale page still does what its button says


@dataclass(frozen=True)
class Card:
    finding: Finding
    message: str
    note: str | None
    post: ShownPost | None
    remedy: str | None
    buttons: list[Button]
    has_suggestion: bool  # the first button mends the error, and does not just wave it away
    is_of_a_fighter: bool
    aim: Aim | None
    enter: Enter | None
    link: Link | None
    setting: str | None  # the section of the settings that may be the real cause


def cards(fight: Fight, draft: Draft, aiming: Aiming) -> dict[str, Card]:
    """By the finding's id."""
    posts = {stored.post.id: stored.post for stored in fight.posts.touched_in(draft.file.round - 1)}
    voice, is_over = fight.voice, standing(fight).state == "published"
    found = (_card(finding, draft, posts, voice, aiming) for finding in open_findings(fight, draft))
    return {
        card.finding.id: _with_no_next_round(card) if is_over and card.finding.code == "post_before_summary" else card
        for card in found
    }


def _with_no_next_round(card: Card) -> Card:
    return replace(card, remedy="reopen", message=words("desk.missed_last_summary", actor=card.finding.actor))


def _card(finding: Finding, draft: Draft, posts: Mapping[str, Post], voice: Voice, aiming: Aiming) -> Card:
    worded = next(one for one in draft.result["findings"] if one["id"] == finding.id)
    is_fighter = any(fighter["name"] == finding.actor for fighter in draft.outcome.fighters)
    remedy = _REMEDIES.get(finding.code)
    has_turn = is_fighter and not remedy and finding.code != "missed_limit"
    is_read = any((one.actor, one.post) == (finding.actor, finding.post) for one in draft.outcome.declarations)
    turn = finding.post if is_read and ruleset_of(draft.file).by_posts else None
    fixes = _fixes(finding, turn, has_turn=has_turn, can_dismiss=can_dismiss(finding, draft.outcome))
    return Card(
        finding=finding,
        message=_at_the_desk(finding) or worded["message"],
        note=worded["note"],
        post=shown_post(post, finding, draft.outcome.steps) if (post := posts.get(finding.post or "")) else None,
        remedy=remedy,
        buttons=[Button(_label(fix, finding, voice), fix.model_dump_json()) for fix in fixes],
        has_suggestion=finding.severity == "error" and bool(fixes) and not isinstance(fixes[0], Void | Dismiss),
        is_of_a_fighter=is_fighter,
        aim=aiming.aim_for(finding, turn) if has_turn else None,
        enter=next((fix for fix in fixes if isinstance(fix, Enter)), None),
        link=next((fix for fix in fixes if isinstance(fix, Link)), None) or _link(finding),
        setting=_setting(finding, draft),
    )


def _setting(finding: Finding, draft: Draft) -> str | None:
    """Where nobody at all writes to the GM, or rolls, the forum may have no way to."""
    posts = draft.file.posts
    if finding.code == "missing_declaration" and not any(post.master_message for post in posts):
        usual = ruleset_of(draft.file).options.model_fields["declared_in"].default
        return (
            None
            if with_options(draft.file.options, draft.file.rulings).get("declared_in", usual) == "story"
            else "options"
        )
    return "publishing" if finding.code == "missing_roll" and not any(post.rolls for post in posts) else None


def _at_the_desk(finding: Finding) -> str | None:
    """Its message, where the usual one names a command or a key."""
    if not (key := desk_key(f"finding.{finding.code}")).startswith("at_"):
        return None
    return words(key, **{"actor": finding.actor, "evidence": finding.evidence} | plain_params(finding.params, word_for))


def _label(fix: Ruling, finding: Finding, voice: Voice) -> str:
    """The card has named the fighter already, and an option needs no heading."""
    if finding.code == "missed_limit":
        return words(f"choice.missed_limit_{fix.kind}")
    label = voice.ruling(fix).removeprefix(voice.words("ruling.options", fields={}).strip())
    return sentence(label.strip().removeprefix(f"{finding.actor}: ").removeprefix(f"{finding.actor}, "))


def _fixes(finding: Finding, turn: str | None, *, has_turn: bool, can_dismiss: bool) -> list[Ruling]:
    """The finding's own, and then voiding and dismissing where it does not offer them."""
    fixes = [fix for fix in finding.fixes if not isinstance(fix, Dismiss)]
    dismissal: list[Ruling] = [Dismiss(finding=finding.id)] if can_dismiss else []
    can_void = has_turn and finding.severity != "note" and not any(isinstance(fix, Void) for fix in fixes)
    voiding: list[Ruling] = [Void(actor=finding.actor, post=turn)] if can_void and finding.actor else []
    return [*fixes, *voiding, *dismissal] if finding.severity == "error" else [*fixes, *dismissal, *voiding]


def _link(finding: Finding) -> Link | None:
    is_stranger = finding.code == "unknown_author" and finding.actor
    return Link(actor=finding.actor, author=finding.actor[:200]) if is_stranger and finding.actor else None

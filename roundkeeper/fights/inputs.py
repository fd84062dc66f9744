"""Builds the open round's round file from the store."""

from collections.abc import Sequence
from typing import Any

from roundkeeper.config.roster import load_roster
from roundkeeper.fights.beginning import has_other_rules
from roundkeeper.fights.fight import Fight, rules_in
from roundkeeper.fights.questions import remarks_of
from roundkeeper.fights.roster import keep_agreed, plan_for, roster_remarks
from roundkeeper.fights.silent_players import limit_remarks
from roundkeeper.fights.standing import deadline_of
from roundkeeper.rounds.remarks import author, declares
from roundkeeper.rounds.rule_changes import carried_fighters, carried_options, carried_ruling
from roundkeeper.rounds.silent_players import with_returns
from roundkeeper.store.dice_secrets import dice_secret
from roundkeeper.store.drafts import Draft
from roundkeeper.store.fights import Round
from roundkeeper.store.posts import StoredPost
from roundkeeper.store.rules import RulesRow
from roundkeeper_resolver.dice import round_seed
from roundkeeper_resolver.records.rounds import RoundFile
from roundkeeper_resolver.records.rulings import Redeclare, Ruling, merged_options, with_options

Fields = dict[str, Any]


def round_file(fight: Fight, current: Round, previous: Draft | None, *, keep_agreed_rows: bool = False) -> RoundFile:
    """The config's options and roster are written for its own rules, so they count only in a round that has those."""
    rules = RulesRow.of_round(fight.db, fight.name, current.number)
    follows_config = rules == RulesRow.latest(fight.db, fight.name) and not has_other_rules(fight)
    file = file_under(fight, current, previous, rules, fight.settings.options if follows_config else rules.options)
    remarks = remarks_of(fight, current, previous, _own_posts(fight, current))
    if current.edition == 1:
        remarks += limit_remarks(fight, file, previous)
    if follows_config:
        plan = plan_for(fight, file, load_roster(fight.config, fight.name, rules_in(rules).ruleset))
        remarks += roster_remarks(fight, plan)
        if current.edition == 1 and keep_agreed_rows:
            keep_agreed(fight, file, plan)
    return file.model_copy(update={"remarks": remarks})


def file_under(fight: Fight, current: Round, previous: Draft | None, rules: RulesRow, options: Fields) -> RoundFile:
    """The round by these rules and the config's `options`, with no remarks."""
    row, posts, ruleset = fight.ledger.row(), _own_posts(fight, current), rules_in(rules).ruleset
    fighters, rulings = previous.outcome.fighters if previous else row.fighters, fight.ledger.rulings(current.number)
    ruled_options, last_round = current.options, previous.outcome.declarations if previous else []
    if rules.roster and rules.round == current.number:
        fighters = carried_fighters(fighters, ruleset, rules.renamed, rules.roster)
        rulings = [carried_ruling(ruling, ruleset, rules.renamed, rules.roster) for ruling in rulings]
        ruled_options = carried_options(ruled_options, ruleset, rules.renamed)
        last_round = [one for one in last_round if one.action in ruleset.actions]
    options = merged_options(options, ruled_options)
    usual_place = ruleset.options.model_fields["declared_in"].default
    in_story = with_options(options, rulings).get("declared_in", usual_place) == "story"
    # Where each post is a turn, a later one mends a rejected turn by itself, and earlier turns must stand.
    anew = [] if ruleset.by_posts else _redeclarations(current, posts, in_story=in_story)
    file = RoundFile(
        ruleset=rules.ruleset,
        rulebook=rules.rulebook,
        round=current.number,
        language=fight.language,
        options=options,
        fighters=fighters,
        posts=[stored.post for stored in posts],
        rulings=[*anew, *rulings],
        orders=previous.outcome.next_orders if previous else [],
        last_round=last_round,
        seed=round_seed(dice_secret(fight.db, fight.name, current.number), current.number),
        dice=fight.settings.dice,
        deadline=deadline_of(fight, current),
    )
    return file if previous and previous.outcome.finished else with_returns(file)


def options_after(fight: Fight, current: Round) -> Fields:
    """Those that rulings have set by the round's end, under the names that its rules give them."""
    rules = RulesRow.of_round(fight.db, fight.name, current.number)
    options = with_options(current.options, fight.ledger.rulings(current.number))
    if not rules.roster or rules.round != current.number:
        return options
    return carried_options(options, rules_in(rules).ruleset, rules.renamed)


def _own_posts(fight: Fight, current: Round) -> list[StoredPost]:
    return list(filter(fight.watches, fight.posts.of_round(current.number)))


def _redeclarations(current: Round, posts: Sequence[StoredPost], *, in_story: bool) -> list[Ruling]:
    """A declaration that a correction spoiled stands, with its finding, until its author writes a new one."""
    places = {stored.post.id: place for place, stored in enumerate(posts)}
    rulings: list[Ruling] = []
    for actor, post_id in current.spoiled.items():
        if post_id in places:
            spoiled, *later = (stored.post for stored in posts[places[post_id] :])
            if any(declares(post, in_story=in_story) and author(post) == author(spoiled) for post in later):
                rulings.append(Redeclare(id=f"anew-{post_id}", actor=actor, post=post_id, keep_answers=True))
    return rulings

"""A fight's first round: its fighters, and where its posts begin."""

import secrets

from roundkeeper.config.roster import Fields, load_roster
from roundkeeper.config.rules import Rules, is_file, load_rules
from roundkeeper.config.sites import may_merge
from roundkeeper.fights.fight import Fight, rules_in
from roundkeeper.fights.timeline import sort_posts, timeline_of
from roundkeeper.rounds.boundaries import start_ends
from roundkeeper.store.fights import FightRow, Round
from roundkeeper.store.rules import RulesRow
from roundkeeper.store.whole_fights import renumber
from roundkeeper_resolver.records.problems import BadInputError


def begin(fight: Fight) -> None:
    """Seeds the fight from the config. Until something has happened in it, the GM is still setting it up."""
    if (first := fight.ledger.first_round()) and first != fight.settings.first_round and can_renumber(fight):
        with fight.transaction():
            renumber(fight.db, fight.name, fight.settings.first_round - first)
    row, stored, settings = fight.ledger.find(), RulesRow.latest(fight.db, fight.name), fight.settings
    try:
        rules = load_rules(fight.config, fight.name)
        roster = load_roster(fight.config, fight.name, rules.ruleset)
    except BadInputError:
        if not has_other_rules(fight):
            raise
    else:
        is_same = stored is not None and rules_in(stored) == rules
        is_seeded = is_same and row and row.roster == roster
        if row is None or (not is_seeded and is_untouched(fight, row)):
            _seed(fight, row.secret if row else secrets.token_hex(32), rules, roster)
        elif stored and is_same and stored.options != settings.options:
            with fight.transaction():
                stored.save(fight.db, options=settings.options)
    place_start(fight)


def can_renumber(fight: Fight) -> bool:
    """Until something is approved, since a post of ours names its round."""
    first = fight.ledger.first_round()
    return first is None or not fight.approvals.of_round(first)


def has_other_rules(fight: Fight) -> bool:
    """The config no longer gives the rules that the GM last accepted: it gives others, or their file is broken."""
    if (stored := RulesRow.latest(fight.db, fight.name)) is None:
        return False
    try:
        return load_rules(fight.config, fight.name) != rules_in(stored)
    except BadInputError:
        return is_file(fight.settings.ruleset)


def _seed(fight: Fight, secret: str, rules: Rules, roster: list[Fields]) -> None:
    name, settings, first = fight.name, fight.settings, fight.settings.first_round
    row = FightRow(
        name=name, ruleset=settings.ruleset, secret=secret, first_round=first, fighters=roster, roster=roster
    )
    played_by = RulesRow(fight=name, round=first, ruleset=rules.name, rulebook=rules.text, options=settings.options)
    with fight.transaction():
        row.save(fight.db)
        fight.ledger.forget_rounds()
        played_by.save(fight.db)
        Round(fight=name, number=first).save(fight.db)
        for post in fight.posts.since_round(0):
            fight.posts.move(post, first - 1)


def place_start(fight: Fight) -> bool:
    """Follows the config's `start` while the first round is open. False while it names a post not yet seen."""
    row, start = fight.ledger.row(), fight.settings.start
    if row.start == start or fight.ledger.open_round().number > row.first_round:
        return True
    before = row.first_round - 1
    ends = start_ends(fight.name, before, start, fight.posts.since_round(before), fight.config.zone)
    with fight.transaction():
        fight.ledger.replace_boundaries(before, ends)
        row.save(fight.db, start=start if ends else None)
        sort_posts(fight, before)
        hosts = fight.posts.of_round(before) if may_merge(fight.config, fight.settings.forum) else []
        last_posts = {stored.thread: stored for stored in hosts}
        grown = filter(timeline_of(fight, before).may_have_grown, last_posts.values())
        fight.posts.make_history(before, but=list(grown))
    return bool(ends)


def require_start(fight: Fight) -> None:
    if not place_start(fight):
        place = f"fights.{fight.name}.start"
        raise BadInputError("config.no_start_post", source=str(fight.config.file), place=place)


def is_untouched(fight: Fight, row: FightRow) -> bool:
    first = row.first_round
    if fight.ledger.rulings(first) or fight.approvals.of_round(first):
        return False
    return all(stored.post.gm for stored in fight.posts.since_round(first))

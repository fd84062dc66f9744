"""The odds of fights that are small enough to work out by arithmetic."""

from functools import cache
from math import sqrt

import pytest

from roundkeeper_resolver.odds.simulation import odds_of
from roundkeeper_resolver.records.problems import BadInputError, ProblemError
from tests.resolver.odds.fights import action, book, fight, npc, odds, player

FIGHTS = 800
COIN = action("one", 'target = "enemy"\ndo = "цель.hp -= d2 - 1"')


def about(share, fights=FIGHTS):
    """Three and a half standard errors."""
    return pytest.approx(share, abs=3.5 * sqrt(share * (1 - share) / fights))


def test_a_skirmish_of_two_strikes_at_once():
    first, second = 0.5, 0.2  # a d10 of 6 or more, and of 9 or more
    ends = 1 - (1 - first) * (1 - second)
    found = odds("skirmish", {"coolness": 6}, {"coolness": 9}, fights=FIGHTS)
    assert found.wins == {"А": about(first * (1 - second) / ends), "Б": about(second * (1 - first) / ends)}
    assert found.draws == about(first * second / ends)
    assert found.rounds == pytest.approx(1 / ends, abs=0.12)
    assert found.lengths[1] == about(ends)
    assert sum(found.wins.values()) + found.draws == pytest.approx(1) == sum(found.lengths.values())
    falls = {one.name: one.falls for one in found.fighters}
    assert list(falls) == ["Игорь", "Марфа"]
    assert falls["Игорь"] == pytest.approx(found.wins["А"] + found.draws)
    assert found.margin == pytest.approx(1.96 * sqrt(2 / 9 / FIGHTS), abs=0.003)
    assert found.usual_rounds == (1, 3)


def test_the_higher_initiative_strikes_first_under_d20():
    fighter = {"hp": 1, "damage": "1d4"}
    first, second = 0.25, 0.5  # a d20 of 16 or more, and of 11 or more
    found = odds("d20", fighter | {"ac": 16}, fighter | {"ac": 11, "initiative": 1}, fights=FIGHTS)
    assert found.wins["Б"] == about(first / (1 - (1 - first) * (1 - second)))
    assert found.draws == 0


def test_a_brawl_goes_by_turns_and_either_may_begin():
    ways = {total: 6 - abs(total - 7) for total in range(2, 13)}
    quick, slow = (sum(ways[total] for total in ways if total >= least) / 36 for least in (3, 9))

    def first_wins(own, other):
        return own / (1 - (1 - own) * (1 - other))

    # Three wounds take 60 from each blow, so it takes a 9 to do any harm.
    found = odds("brawl", {"hp": 10}, {"hp": 10, "wounds": 3}, fights=FIGHTS)
    assert found.wins["А"] == about((first_wins(quick, slow) + 1 - first_wins(slow, quick)) / 2)


def test_a_duel_carries_an_attack_over_to_the_next_round():
    def lands(attack):
        return sum(dodge <= die + attack for die in range(1, 11) for dodge in range(1, 11)) / 100

    first, second = lands(3), lands(0)
    ends = 1 - (1 - first) * (1 - second)
    found = odds("duel", {"hp": 1, "attack": 3}, {"hp": 1}, fights=FIGHTS)
    assert found.wins["А"] == about((first / ends + (1 - second) * first / ends) / 2)


def test_a_player_checks_and_defends_under_the_tactical_rules():
    hits, is_hit = 0.6, 0.5  # d10 + 3 over 7; a d10 under 5, or a 5 that halves the damage

    @cache
    def wins(blows):
        """The player goes first, and needs so many blows."""
        if not blows:
            return 1
        after_a_hit = wins(blows - 1) * (1 if blows == 1 else 1 - is_hit)
        return hits * after_a_hit / (1 - (1 - hits) * (1 - is_hit))

    hero = player(hp=1, defense=5, initiative=1, weapons="меч 1d2+9")
    assert odds("tactical", hero, npc(hp=20), fights=FIGHTS).wins["А"] == about(wins(2))


@pytest.mark.parametrize("top", ["", 'order = "posts"', 'order = "0"\nties = "posts"', 'order = "d100"'])
def test_mirrored_sides_are_even_wherever_they_stand_in_the_roster(top):
    found = odds(book(COIN, top), *({"side": side} for side in "ААББ"), fights=400)
    assert found.wins["А"] + found.draws / 2 == about(0.5, 400)


def test_a_tie_that_the_rules_give_to_the_roster_is_kept_and_told():
    found = odds(book(COIN, 'order = "0"'), {}, {}, fights=400)
    assert found.wins["А"] == about(2 / 3, 400)
    assert "ties" in [line.code for line in found.policy]


def test_with_no_sides_each_is_a_side_and_one_who_is_out_has_no_chance():
    found = odds("brawl", *({"side": None, "hp": hp} for hp in (10, 10, 0)))
    assert list(found.wins) == ["Марфа", "Игорь", "Зоя"]
    assert found.wins["Зоя"] == 0
    assert {one.name for one in found.fighters} == {"Марфа", "Игорь"}


def test_a_fight_that_cannot_end_is_cut_off_and_drawn():
    found = odds("skirmish", {"coolness": 50}, {"coolness": 50}, fights=3, round_limit=7)
    assert (found.wins, found.draws, found.cut_off, found.rounds) == ({"А": 0, "Б": 0}, 1, 1, 7)
    assert found.margin > 0.5


def test_a_run_that_is_stopped_is_the_beginning_of_the_whole_one():
    file = fight("skirmish", *[{"coolness": 8}] * 4)
    assert odds_of(file, 1000, "x", goes_on=lambda played: played < 30) == odds_of(file, 30, "x")
    assert odds_of(file, 30, "x").lengths != odds_of(file, 30, "y").lengths
    with pytest.raises(ProblemError, match="none_played"):
        odds_of(file, goes_on=lambda _: False)


def test_the_rulings_on_the_roster_count_and_the_posts_and_the_seed_do_not():
    fighters = [{"coolness": 8}] * 3
    ruled = [{"kind": "change", "actor": "Марфа", "fields": {"coolness": 3}}, {"kind": "withdraw", "actor": "Зоя"}]
    posts = [{"id": "1", "character": "Игорь", "master_message": "Бью Марфу", "rolls": [{"dice": "d10", "faces": [9]}]}]
    same = fight("skirmish", {"coolness": 3}, {"coolness": 8, "absent": True}, {"coolness": 8, "out": True})
    assert odds_of(fight("skirmish", *fighters, rulings=ruled, posts=posts, seed="тайна"), 50) == odds_of(same, 50)


@pytest.mark.parametrize(
    ("file", "fights", "code"),
    [
        (fight("freeform", {}, {}), 1, "no_mechanics"),
        (fight("brawl"), 1, "no_fighters"),
        (fight("brawl", {}), 1, "one_side"),
        (fight("tactical", player(), npc(side="а")), 1, "one_side"),
        (fight("brawl", {}, {"hp": 0}), 1, "decided"),
        (fight("brawl", {}, {}), 0, "fight_count"),
    ],
)
def test_what_cannot_be_simulated_is_refused(file, fights, code):
    with pytest.raises(BadInputError, match=f"odds.{code}"):
        odds_of(file, fights)

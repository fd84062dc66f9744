"""What simulated fighters choose to do."""

from itertools import islice

import pytest

from roundkeeper_resolver.odds.harm import repertoire_of
from roundkeeper_resolver.odds.simulation import Simulation
from roundkeeper_resolver.rulesets.registry import RULESETS, from_rulebook
from tests.resolver.odds.fights import GUNS, SYSTEMS, action, book, fight, npc, odds, player

STRIKE = action("one", 'target = "enemy"\ndo = "цель.hp -= 1"')


def deeds(file, rounds=1):
    """The first fighter's steps, round by round."""
    played = (each for _, each in islice(Simulation(file).rounds("1"), rounds))
    turns = (turn for each in played for turn in each.turns if turn.actor == "Марфа")
    return [[step.action for step in turn.part().steps] for turn in turns]


def test_the_harmful_actions_of_the_shipped_books():
    books = {name: RULESETS[name].book for name in ("skirmish", "brawl", "duel", "pool", "d20")}
    harmful = {name: [each.name for each in repertoire_of(one).harmful] for name, one in books.items()}
    assert harmful == {name: ["attack"] for name in books} | {"d20": ["attack", "poison", "fireball"]}


@pytest.mark.parametrize(
    ("keys", "harms"),
    [
        ('target = "anyone"\ndo = "цель.hp -= 1"', True),
        ('target = "anyone"\ndo = "цель.hp += 1"', False),
        ('target = "anyone"\ndo = "цель.hp = макс(цель.hp - 2, 0)"', True),
        ('target = "anyone"\ndo = "цель.hp = 10"', False),
        ('target = "enemy"\ndo = "цель.выбыл = да"', True),
        ('target = "enemy"\ndo = "цель.ammo -= 1"', False),
        ('target = "enemy"\ndo = "hp -= 1"', False),
        ('do = "враги.hp -= 1"', True),
        ('do = "союзники.hp -= 1"', False),
        ('do = "сдался = да"', False),
    ],
)
def test_harm_is_told_from_the_effects(keys, harms):
    rules = from_rulebook(book(STRIKE + action("two", keys))).book
    assert ("two" in [each.name for each in repertoire_of(rules).harmful]) == harms


def test_harm_that_the_answer_does_to_a_fighter_in_a_variable():
    rules = from_rulebook((SYSTEMS / "ninja.toml").read_text(encoding="utf-8")).book
    assert [each.name for each in repertoire_of(rules).harmful] == ["удар", "шар"]


def test_wounds_that_count_up_and_points_that_win():
    wounding = action("one", 'target = "anyone"\ndo = "цель.ammo += 1"')
    healing = action("two", 'target = "anyone"\ndo = "цель.ammo -= 1"')
    wounds = book(wounding + healing).replace("hp == 0", "ammo >= hp")
    assert odds(wounds, {"hp": 4}, {"hp": 3}).wins == {"А": 1, "Б": 0}
    race = book(action("three", 'do = "ammo += hp"') + '[[win]]\nwhen = "ammo >= 6"')
    found = odds(race, {"hp": 1}, {"hp": 2})
    assert (found.wins["Б"], found.rounds) == (1, 3)


def test_one_who_has_run_out_reloads_and_one_who_cannot_passes():
    shot = action("one", 'target = "enemy"\ncost = "ammo -= 1"\ndo = "цель.hp -= 1"')
    fighters = [{"hp": 9, "ammo": 1}] * 2
    assert deeds(fight(book(shot), *fighters), 2) == [["one"], ["pass"]]
    reloading = shot + action("three", 'do = "ammo = 1"')
    assert deeds(fight(book(reloading), *fighters), 3) == [["one"], ["three"], ["one"]]
    assert deeds(fight(book(reloading, "actions = 3"), {"hp": 9, "ammo": 2}, {"hp": 9})) == [["one", "one", "three"]]


def test_only_a_target_that_the_condition_allows_is_chosen():
    rules = book(STRIKE + 'only_if = "цель.ammo"')
    found = odds(rules, {"hp": 50}, {"ammo": 1}, {"hp": 50}, {}, round_limit=1)
    assert {one.name: one.falls for one in found.fighters if one.falls} == {"Игорь": 1}


def test_a_question_to_the_gm_and_a_failed_formula_are_counted():
    asking = odds(book(STRIKE + 'ask = "Что с ним?"'), {"hp": 2}, {})
    assert (asking.wins["А"], asking.asked, asking.failed) == (1, 1, 0)
    failing = odds(book(action("one", 'target = "enemy"\ndo = "цель.hp -= 1 / ammo"')), {"ammo": 1}, {})
    assert (failing.wins["А"], failing.asked, failing.failed) == (1, 0, 1)


def test_endless_work_fails_as_it_does_in_a_real_round():
    rules = book(action("one", f'target = "enemy"\ndo = "цель.hp -= сумма({"враги." * 15}hp)"'))
    assert odds(rules, *[{}] * 6, fights=1, round_limit=1).failed == 1


def test_a_tactical_fighter_closes_in_and_clears_a_jam():
    still = npc(hp=500, weapons="")
    assert deeds(fight("tactical", player(position=0), still | {"position": 3}), 2) == [["sprint"], ["move", "attack"]]
    jammed = player(weapons="автомат 2d6", jammed="автомат", actions=2)
    assert deeds(fight("tactical", jammed, still), 2) == [["unjam"], ["attack", "attack"]]


def test_the_strongest_weapon_that_reaches_is_drawn():
    def in_hand(distance):
        file = fight("tactical", player(position=0, weapons="нож 1d6; лук 2d6; меч 3d6"), npc(position=distance))
        return next(Simulation(file).rounds("1"))[1].fighters["Марфа"].weapons[0].name

    assert (in_hand(1), in_hand(5)) == ("меч", "лук")


def test_a_hidden_enemy_can_be_beaten():
    found = odds("tactical", player(hp=500), npc(hidden=True))
    assert found.wins["А"] == 1
    assert "hidden" in [line.code for line in found.policy]


@pytest.mark.parametrize(
    ("attacker", "target", "code", "chance"),
    [
        (player(melee=0), player(defense=3), "player_on_player", 0.3),
        (player(melee=4), player(defense=3), "player_on_player", 0.7),
        (npc(), npc(difficulty=15), "npc_on_npc", 0.5),
    ],
)
def test_an_attack_that_the_tactical_rules_leave_to_the_gm_is_a_check(attacker, target, code, chance):
    found = odds("tactical", attacker, target | {"hp": 1, "weapons": ""}, fights=300)
    assert (found.wins["А"], found.asked) == (1, 0)
    assert found.lengths[1] == pytest.approx(chance, abs=0.08)
    assert code in [line.code for line in found.policy]


def test_a_gun_that_a_trigger_would_stop_is_reloaded():
    file = fight(GUNS, player(**{"бомбы": 0}), npc(hp=500, weapons="", **{"бомбы": 0}))
    assert deeds(file, 5) == [["attack"], ["перезарядка"], ["attack"], ["attack"], ["перезарядка"]]

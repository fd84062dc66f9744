"""Which roll serves which step, what is owed, and the dice that are drawn."""

import pytest

from roundkeeper_resolver.dice import draw
from tests.resolver.tactical.arena import HIT, play, post

TWO_SHOTS = "Стреляю в Орка, реакцией стреляю в Гоблина"
BLOW = post("Орк", "Бью Лину", "2d6 4,5 урон")


@pytest.mark.parametrize(
    ("rolls", "lost"),
    [
        (["1d10 9", "2d6 1,1", "1d10 9", "1d10 8", "2d6 2,2"], {"Орк": 2, "Гоблин": 4}),
        (["1d10 9 атака", "2d6 1,1", "1d10 9 атака", "1d10 2 помеха", "2d6 2,2"], {"Орк": 2}),
        (["1d10 9", "2d10 9,9", "2d6 1,1", "2d6 2,2"], {"Орк": 2, "Гоблин": 4}),
        (["1d10 1", "2d10 9,9", "2d6 2,2"], {"Гоблин": 4}),
        (["1d10 1", "2d6 6,6", "2d10 9,9", "2d6 2,2"], {"Гоблин": 4}),
        (["2d10 9,9", "2d6 2,2", "1d10 9", "2d6 1,1"], {"Орк": 2, "Гоблин": 4}),
        (
            ["2d6 2,2 урон по Гоблину", "2d6 1,1 урон Орку", "2d10 9,9 в Гоблина", "1d10 9 в Орка"],
            {"Орк": 2, "Гоблин": 4},
        ),
        (["1d10 9", "1d6 1", "1d6 1", "2d10 9,9", "1d6 2", "1d6 2", "1d20 20"], {"Орк": 2, "Гоблин": 4}),
        (["1к10+4 9 выстрел", "2d6 1,1 выстрел", "2d10 1,1 выстрел"], {"Орк": 2}),
    ],
)
def test_rolls_go_by_comment_then_by_dice_and_place(rolls, lost):
    played = play(post("Лина", TWO_SHOTS, *rolls))
    assert (played.lost, played.findings) == (lost, [])


def test_the_rolls_of_a_dropped_step_are_not_passed_on():
    played = play(post("Лина", TWO_SHOTS, "1d10 9", "2d6 6,6", "2d10 1,9", "2d6 2,2"), Орк={"hp": 0})
    assert (played.lost, played.findings) == ({}, [("target_out", "Лина")])


def test_a_weapon_that_deals_d10s():
    played = play(post("Лина", "Стреляю в Орка", "1d10 9", "2d10 3,4", "1d10 9"), BLOW, Лина={"weapons": "пушка 2d10"})
    assert (played.lost, played.findings) == ({"Орк": 7}, [])


def test_a_bare_d10_after_the_damage_is_a_defence_and_beside_the_check_is_in_doubt():
    assert play(post("Лина", "Стреляю в Орка", "1d10 9", "2d6 3,4", "1d10 9"), BLOW).findings == []
    doubt = play(post("Лина", "Стреляю в Орка", "1d10 9", "1d10 1", "2d6 3,4"), BLOW)
    assert (doubt.lost, doubt.findings) == ({"Орк": 7, "Лина": 9}, [("unclear_roll", "Лина")])


@pytest.mark.parametrize(
    ("first", "debt", "mend"),
    [
        (["1d10 9 атака", "2d6 3,4"], "нужно добросить 1d10 для помехи", "1d10 8"),
        (["2d10 9,8"], "нужен бросок урона 2d6", "2d6 3,4"),
        (["2d10 9,8", "1d6 3"], "нужно добросить 1d6 на урон", "1d6 4"),
        (["2d10 9,8", "2d8 8,8 урон"], "нужен бросок урона 2d6", "2d6 3,4"),
        (["2d20 9,8 атака", "2d6 3,4"], "нужен бросок атаки или проверки, 2d10 (помеха)", "2d10 9,8"),
        (["2d10 11,12 атака", "2d6 3,4"], "нужен бросок атаки или проверки, 2d10 (помеха)", "2d10 9,8"),
    ],
)
def test_a_debt_is_told_plainly_and_a_later_post_pays_it(first, debt, mend):
    shot = post("Лина", "Реакцией стреляю в Орка", *first)
    owing = play(shot)
    assert (owing.lost, owing.findings) == ({}, [("missing_roll", "Лина")])
    assert f"Лина: {debt}." in owing.reminder
    assert "Лина" in owing.outcome.waiting_for
    paid = play(shot, post("Лина", "", mend))
    assert (paid.lost, paid.findings) == ({"Орк": 7}, [])


def test_impossible_dice_are_named():
    assert "11" in play(post("Лина", "Стреляю в Орка", "1d10 11 атака")).finding("missing_roll").evidence


@pytest.mark.parametrize(("soak", "lost"), [(0, {"Орк": 7}), (1, {})])
def test_a_bare_total_serves_only_if_all_its_dice_count(soak, lost):
    rolls = {"dice": "1d10+4", "total": 13}, {"dice": "2d6", "total": 7}
    assert play(post("Лина", "Стреляю в Орка", *rolls), Орк={"soak": soak}).lost == lost


def test_silence_is_not_armor():
    played = play(BLOW)
    finding = played.finding("missing_roll")
    assert played.outcome.must_settle == [finding.id]
    assert "Лина: нужен бросок защиты от Орка." in played.call
    assert played.ruled({"kind": "dismiss", "finding": finding.id}).outcome.must_settle == [finding.id]
    drawn, failed, waived = (played.ruled(fix) for fix in finding.fixes)
    (face,) = draw("seed", "Лина/defense/Орк/attack1", 1, 10)
    assert drawn.lost.get("Лина", 0) == (0 if face > 6 else 4 if face == 6 else 9)
    assert (failed.lost, waived.lost) == ({"Лина": 9}, {})
    assert [each.outcome.must_settle for each in (drawn, failed, waived)] == [[], [], []]


def test_an_npcs_damage_comes_from_the_seed_and_from_nothing_else():
    victim = post("Торвальд", "Пас", "1d10 1 защита")
    blow = post("Орк", "Бью Торвальда")
    lost = {seed: play(blow, victim, seed=seed).lost["Торвальд"] for seed in "abcdef"}
    assert lost == {seed: sum(draw(seed, "Орк/damage/attack1/d6", 2, 6)) for seed in "abcdef"}
    assert len(set(lost.values())) > 1
    busier = play(
        post("Лина", "Стреляю в Гоблина", *HIT),
        victim,
        post("Орк", "Прячусь за полное укрытие и бью Торвальда"),
        seed="a",
    )
    assert busier.lost["Торвальд"] == lost["a"]


def test_dice_that_the_gm_left_out_are_drawn():
    played = play(post("Орк", "Бью Лину", "1d6 6 урон"), post("Лина", "Пас", "1d10 1"))
    assert played.lost == {"Лина": 6 + draw("seed", "Орк/damage/attack1/d6", 1, 6)[0]}


def test_a_tie_is_drawn_and_can_go_either_way():
    assert {play(Орк={"initiative": 8}, seed=seed).order[0] for seed in "abcdefgh"} == {"Лина", "Орк"}


def test_when_the_product_rolls_forum_dice_are_ignored_and_lock_nothing():
    posts = post("Лина", "Стреляю в Тролля", "1d10 1", "2d6 1,1"), post("Лина", "Стреляю в Орка"), BLOW
    played = play(*posts, dice="roundkeeper", Орк={"difficulty": 0})
    assert played.lost["Орк"] == sum(draw("seed", "Лина/damage/attack1/d6", 2, 6))
    assert played.findings == []


def test_an_absent_fighter_is_not_awaited_and_follows_the_gms_order_with_drawn_dice():
    idle = play(BLOW, Лина={"absent": True})
    assert (idle.steps("Лина"), idle.findings) == ([("pass",)], [])
    assert "Лина" not in idle.outcome.waiting_for
    ordered = play(post("Мастер", "Лина: стреляет в Орка"), Лина={"absent": True}, Орк={"difficulty": 0})
    assert (list(ordered.lost), ordered.findings) == (["Орк"], [])

"""What the numbered cases leave out, and rules in combination."""

import pytest

from tests.resolver.tactical.arena import HIT, play, post

PAIR = {"weapons": "нож 2d6; кинжал 2d6", "offhand": "кинжал"}
RIFLE = {"weapons": "автомат 3d6 очередь"}
GRENADE = {"weapons": "граната 4d6"}
THROW = post("Лина", "Бросаю гранату в Орка", "1d10 9 атака", "4d6 4,4,4,4 урон")
SUPPRESS = post("Лина", "Огонь на подавление по Орку", "2d6 3,4 урон")
BOLT = post("Гоблин", "Стреляю в Лину", "2d6 4,5 урон")
POPCORN = {"initiative": "popcorn"}


@pytest.mark.parametrize(
    ("turn", "fields"),
    [("Хожу после Гоблина, пас", {"dexterity": 10}), ("Хожу перед Троллем, пас", {"hidden": True})],
)
def test_t3_a_nimble_or_hidden_fighter_picks_their_place(turn, fields):
    played = play(post("Лина", turn), Лина=fields, options=POPCORN)
    assert (played.order, played.findings) == (["Орк", "Торвальд", "Гоблин", "Лина", "Тролль"], [])


def test_t3_others_cannot_pick_a_place():
    played = play(post("Лина", "Хожу последней, пас"), options=POPCORN)
    assert (played.order[0], played.findings) == ("Лина", [("illegal_handoff", "Лина")])


def test_t3_a_handoff_to_one_who_has_gone_is_illegal():
    played = play(post("Орк", "Пас, передаю ход Лине"), options=POPCORN)
    assert (played.order[:3], played.findings) == (["Лина", "Орк", "Торвальд"], [("illegal_handoff", "Орк")])


def test_t3_with_no_name_a_third_turn_running_goes_to_the_other_side_without_blame():
    played = play(Торвальд={"initiative": -1}, options=POPCORN)
    assert (played.order, played.findings) == (["Лина", "Орк", "Гоблин", "Торвальд", "Тролль"], [])


def test_t3_a_handoff_changes_nothing_without_the_option():
    played = play(post("Лина", "Пас, передаю ход Троллю"))
    assert (played.order[1], played.findings) == ("Орк", [("handoff_ignored", "Лина")])


def test_t4_a_sprint_takes_the_action_and_leaves_checks_to_a_reaction():
    played = play(post("Торвальд", "Рывок к Гоблину, беру его в захват", "2d10 9,3 атака"), line=True)
    assert (played.fighters["Торвальд"]["position"], played.fighters["Гоблин"]["grappled_by"]) == (2, None)
    assert played.findings == []


@pytest.mark.parametrize(
    ("turn", "lost", "position", "code"),
    [
        ("Реакцией стреляю в Орка, потом рывок к Троллю", {}, 2, "attack_after_sprint"),
        ("Стреляю в Орка, потом рывок к Троллю", {"Орк": 7}, 0, "over_budget"),
        ("Рывок к Троллю, кастую щит", {}, 2, "attack_after_sprint"),
        ("Иду на 2 дистанции к Троллю", {}, 1, "too_far"),
        ("Иду на 1 дистанцию к Орку, иду на 1 дистанцию к Троллю", {}, 1, "too_far"),
    ],
)
def test_t4_limits(turn, lost, position, code):
    played = play(post("Лина", turn, "2d10 9,9 атака", "2d6 3,4 урон"), line=True)
    assert (played.lost, played.fighters["Лина"]["position"], played.findings) == (lost, position, [(code, "Лина")])


@pytest.mark.parametrize(("turn", "position"), [("Отступаю", -1), ("Иду вперёд", 1), ("Отхожу от Орка", -1)])
def test_t4_forward_is_toward_the_enemy_and_a_move_leaves_cover(turn, position):
    after = play(post("Лина", turn), line=True, Лина={"cover": "full"}).fighters["Лина"]
    assert (after["position"], after["cover"]) == (position, "none")


def test_t4_a_move_to_a_place_off_the_line_is_asked_about():
    played = play(post("Лина", "Бегу к двери и стреляю в Орка", *HIT), line=True)
    assert (played.fighters["Лина"]["position"], played.lost) == (0, {"Орк": 7})
    fixed = played.fixed("needs_ruling", 1)
    assert (fixed.fighters["Лина"]["position"], fixed.lost, fixed.findings) == (-1, {"Орк": 7}, [])


def test_t5_naming_a_weapon_swaps_to_it_once():
    played = play(post("Лина", "Бью Орка ножом, реакцией стреляю в Гоблина", *HIT, "2d10 9,9", "2d6 1,1"))
    assert (played.lost, played.findings) == ({"Орк": 7}, [("second_swap", "Лина")])
    assert played.fighters["Лина"]["weapons"][0]["name"] == "нож"


def test_t6_the_option_lifts_the_disadvantage_of_an_attack_only():
    options = {"reaction_attack_disadvantage": False}
    assert play(post("Лина", "Реакцией стреляю в Орка", *HIT), options=options).lost == {"Орк": 7}
    grapple = play(post("Торвальд", "Реакцией хватаю Орка", "1d10 9"), options=options)
    assert grapple.findings == [("missing_roll", "Торвальд")]


@pytest.mark.parametrize(
    ("actor", "turn", "reason"),
    [
        ("Торвальд", "Стреляю в Орка", "unfit_weapon"),
        ("Торвальд", "Бью Орка топором", "unknown_weapon"),
        ("Торвальд", "Меняю оружие", "which_weapon"),
        ("Лина", "Даю очередь по Орку", "unfit_weapon"),
        ("Лина", "Бью Орка с двух рук", "no_offhand"),
        ("Лина", "Кастую щит", "spell"),
        ("Лина", "Хватаю Торвальда", "player_on_player"),
        ("Лина", "Занимаю укрытие", "cover"),
        ("Орк", "Бью Гоблина", "npc_on_npc"),
        ("Орк", "Реакцией бью Лину", "npc_reaction"),
        ("Орк", "Хватаю Лину", "no_difficulty"),
    ],
)
def test_what_no_rule_covers_is_asked_and_every_fix_applies(actor, turn, reason):
    played = play(post(actor, turn, *HIT))
    finding = played.finding("needs_ruling")
    assert (played.lost, finding.params["reason"], finding.params["step"]) == ({}, reason, 1)
    assert actor not in played.outcome.waiting_for
    for fix in finding.fixes:
        assert finding.id not in [each.id for each in played.ruled(fix).outcome.findings]


@pytest.mark.parametrize(("soak", "lost"), [(0, {"Орк": 9}), (1, {"Орк": 5}), (2, {})])
def test_t8_a_flat_bonus_counts_only_if_a_die_is_left(soak, lost):
    played = play(post("Лина", "Стреляю в Орка", *HIT), Лина={"weapons": "пистолет 2d6+2"}, Орк={"soak": soak})
    assert played.lost == lost


def test_t8_the_trace_shows_the_sum():
    shot = post("Лина", "Стреляю в Орка", "1d10 9", "6d6 4,4,4,4,6,6")
    played = play(shot, Лина={"weapons": "пушка 6d6"}, Орк={"soak": 2, "cover": "half"})
    assert "T8  Лина → Орк, урон: 6d6 − ВУ 2 → 4d6 = 16, укрытие ½ → 8" in played.report


def test_t10_and_t11_options():
    blow = post("Орк", "Бью Лину", "2d6 4,5"), post("Лина", "Пас", "1d10 7 защита")
    fighters = {"Орк": {"keywords": "боец 2"}, "Лина": {"keywords": "монах 1", "cover": "half"}}
    assert play(*blow, **fighters, options={"melee_defense_keywords": ["Монах"]}).lost == {"Лина": 4}
    assert play(*blow, **fighters, options={"cover_against_melee": True}).lost == {"Лина": 4}
    assert play(*blow, **fighters).lost == {"Лина": 9}


def test_t12_an_unknown_cover_is_asked_once_and_the_answer_holds_for_all():
    played = play(post("Лина", "Прячусь за бочки и занимаю их"), post("Торвальд", "Прячусь за бочкой"), BOLT)
    assert played.findings.count(("needs_ruling", "Лина")) == 1
    assert ("needs_ruling", "Торвальд") not in played.findings
    fixed = played.fixed("needs_ruling", 1)
    assert (fixed.findings, fixed.fighters["Лина"]["cover"], fixed.fighters["Торвальд"]["cover"]) == (
        [],
        "full",
        "full",
    )


def test_t12_hiding_again_for_free_does_not_end_exposure_but_taking_cover_does():
    fields = {"cover": "full", "actions": 2}
    hides = play(post("Лина", "Стреляю в Орка и прячусь за полное укрытие", *HIT), Лина=fields)
    takes = play(post("Лина", "Стреляю в Орка и занимаю укрытие", *HIT), BOLT, Лина=fields)
    assert (hides.fighters["Лина"]["exposed"], takes.fighters["Лина"]["exposed"]) == (True, False)
    assert takes.lost == {"Орк": 7}


@pytest.mark.parametrize(("save", "lost", "findings"), [(6, {}, [("pinned", "Гоблин")]), (7, {"Лина": 9}, [])])
def test_t13_an_npc_saves_too(save, lost, findings):
    played = play(
        post("Лина", "Стреляю в Гоблина", *HIT, "1d10 1 защита"),
        post("Гоблин", "Стреляю в Лину", f"1d10 {save} спас", "2d6 4,5 урон"),
        Гоблин={"cover": "full", "constitution": 4},
    )
    assert (played.lost, played.findings) == (lost, findings)


@pytest.mark.parametrize(("difficulty", "findings"), [(10, [("pinned", "Гоблин")]), (0, [])])
def test_t13_an_npcs_save_is_drawn_if_the_gm_rolled_none(difficulty, findings):
    posts = post("Лина", "Стреляю в Гоблина", *HIT, "1d10 9 защита"), BOLT
    assert play(*posts, Гоблин={"cover": "full"}, options={"save_difficulty": difficulty}).findings == findings


def test_t13_a_players_turn_waits_for_their_save():
    played = play(BOLT, post("Лина", "Стреляю в Орка", *HIT), Лина={"cover": "full"}, Гоблин={"initiative": 9})
    assert (played.lost, played.outcome.must_settle) == ({}, [])
    assert "Лина: нужен спас" in played.call
    assert played.fixed("missing_roll", 1).findings == [("pinned", "Лина")]
    assert played.fixed("missing_roll", 2).lost == {"Орк": 7}


def test_t14_a_reaction_spent_on_aiming_is_not_there_for_a_second_target():
    played = play(post("Торвальд", "Прицеливаюсь и бью Орка и Гоблина", "2d10 9,9", "3d6 1,2,3"))
    assert (played.lost, played.findings) == ({"Орк": 6}, [("too_many_targets", "Торвальд")])


def test_t16_a_burst_takes_its_fallback_and_a_partial_hit_does_not_jam():
    burst = post("Лина", "Очередь по Орку и Троллю, если первый упал — по Гоблину", "2d10 5,6", "3d6 1,2,3")
    played = play(burst, Лина=RIFLE, Орк={"hp": 0})
    assert (played.lost, played.fighters["Лина"]["jammed"], played.findings) == ({"Гоблин": 6}, None, [])


def test_t16_several_targets_mean_the_one_way_that_the_weapon_has():
    shot = post("Лина", "Стреляю в Орка и Гоблина", "2d10 9,9", "3d6 1,2,3")
    assert play(shot, Лина=RIFLE).lost == {"Орк": 6, "Гоблин": 6}
    assert play(shot).findings == [("too_many_targets", "Лина")]
    both = play(shot, Лина={"weapons": "автомат 3d6 очередь залп 2 1d6"})
    assert both.fixed("needs_ruling", 1).lost == {"Орк": 1, "Гоблин": 1}


def test_t17_the_off_hand_rolls_its_own_dice_with_the_run_up_and_the_aim():
    turn = post("Торвальд", "Разбегаюсь, целюсь и бью Орка с двух рук", "1d10 9", "4d6 1,2,3,4", "2d4 4,4")
    fields = {"weapons": "меч 2d6; кинжал 3d4", "offhand": "кинжал", "reactions": 2}
    assert play(turn, line=True, Торвальд=fields).lost == {"Орк": 14}


def test_t18_the_free_attack_leaves_the_reaction_and_comes_once():
    turn = "Кинжалом бью Орка, ножом бью Гоблина, кинжалом бью Тролля"
    played = play(post("Торвальд", turn, *HIT, *HIT, "2d10 9,1", "2d6 1,1"), Торвальд=PAIR)
    assert (played.lost, played.findings) == ({"Орк": 7, "Гоблин": 7}, [])


def test_t19_what_a_grapple_does_is_asked_once_and_then_holds():
    played = play(
        post("Орк", "Иду к Лине и бью её", "2d6 4,5"), post("Лина", "Пас", "1d10 1"), Орк={"grappled_by": "Торвальд"}
    )
    assert (played.lost, played.findings) == ({}, [("needs_ruling", "Орк")])
    no_move, no_turn, nothing = (played.fixed("needs_ruling", choice) for choice in range(3))
    assert (no_move.lost, no_move.findings) == ({"Лина": 9}, [("too_far", "Орк")])
    assert (no_turn.lost, no_turn.findings) == ({}, [])
    assert (nothing.lost, nothing.findings) == ({"Лина": 9}, [])


def test_t19_a_grapple_ends_with_its_holder():
    played = play(post("Лина", "Стреляю в Орка", *HIT), Орк={"hp": 1}, Торвальд={"grappled_by": "Орк"})
    assert played.fighters["Торвальд"]["grappled_by"] is None


def test_t19_a_taken_weapon_can_be_fired_at_once_and_keeps_its_jam():
    turn = post("Торвальд", "Отбираю арбалет у Гоблина, стреляю из арбалета в Гоблина", "1d10 9", "2d10 9,9", "2d6 1,2")
    assert play(turn).lost == {"Гоблин": 3}
    jammed = play(turn, Гоблин={"jammed": "арбалет"})
    assert (jammed.findings, jammed.fighters["Гоблин"]["jammed"]) == ([("weapon_jammed", "Торвальд")], None)


def test_t19_lost_balance_takes_the_next_rounds_move_and_no_more():
    first = play(post("Торвальд", "Сбиваю Орка с ног", "1d10 9"), line=True, Орк={"position": 0})
    second = first.next_round(post("Орк", "Иду к Троллю"))
    third = second.next_round(post("Орк", "Иду к Троллю"))
    assert (second.findings, third.findings, third.fighters["Орк"]["position"]) == ([("too_far", "Орк")], [], 1)


@pytest.mark.parametrize(
    ("turn", "damage", "lost"),
    [
        ("Подхожу и бью Орка", "3d6 1,2,3", {"Орк": 6}),
        ("Подхожу и бью Орка", "2d6 1,2", {"Орк": 3}),
        ("Разбегаюсь и бью Орка", "2d6 1,2", {}),
    ],
)
def test_t20_the_die_for_a_move_counts_if_rolled_and_is_owed_for_a_declared_run_up(turn, damage, lost):
    assert play(post("Торвальд", turn, "1d10 9", damage), line=True).lost == lost


def test_t21_aiming_serves_one_attack():
    turn = post("Лина", "Целюсь, стреляю в Орка, стреляю в Гоблина", "1d10 9", "3d6 1,1,1", "2d10 9,9", "3d6 2,2,2")
    assert play(turn, Лина={"reactions": 2}).lost == {"Орк": 3, "Гоблин": 4}


@pytest.mark.parametrize(("turn", "code"), [("Прицеливаюсь", "aim_wasted"), ("Устраняю клин", "nothing_jammed")])
def test_a_step_with_nothing_to_do_is_noted(turn, code):
    assert play(post("Лина", turn)).findings == [(code, "Лина")]


@pytest.mark.parametrize(("first_defense", "lost"), [(9, 4), (1, 1 + 9)])
def test_t22_softening_is_for_the_first_attack_that_would_hurt(first_defense, lost):
    lina = post("Лина", "Пас, смягчаю удар", f"1d10 {first_defense} защита", "1d10 1 защита")
    assert play(lina, post("Орк", "Бью Лину", "2d6 1,2"), BOLT).lost == {"Лина": lost}


def test_t23_the_move_costs_the_action_and_the_hit_ignores_cover():
    orc = post("Орк", "Иду к Лине и бью её")
    played = play(SUPPRESS, orc, line=True, Орк={"soak": 1, "cover": "half"}, options={"crit_multiplier": 3})
    assert (played.lost, played.finding("needs_ruling").params["reason"]) == ({"Орк": 9}, "npc_reaction")


@pytest.mark.parametrize("turn", ["Бью Лину и отхожу к Троллю", "Рывок к Троллю"])
def test_t23_a_move_that_cannot_be_paid_for_draws_no_fire(turn):
    played = play(SUPPRESS, post("Орк", turn), post("Лина", "", "1d10 9 защита"))
    assert (played.lost, played.findings) == ({}, [("over_budget", "Орк")])


def test_t23_suppression_costs_the_action_and_its_damage_is_owed_only_if_someone_moves():
    lina = post("Лина", "Подавляю Орка и стреляю в Гоблина", "2d10 9,2 атака")
    assert play(lina).findings == []
    assert play(lina, post("Орк", "Прячусь за полное укрытие")).findings == [("missing_roll", "Лина")]


def test_t24_an_ally_who_has_gone_uses_the_reaction_at_once():
    lina = post("Лина", "Стреляю в Орка, реакцией в Гоблина", *HIT, "2d10 9,9", "2d6 1,2")
    played = play(lina, post("Торвальд", "Координирую Лину"), Лина={"reactions": 0})
    assert (played.lost, played.findings) == ({"Орк": 7, "Гоблин": 3}, [])


@pytest.mark.parametrize(
    ("turn", "code"),
    [
        ("Координирую Орка", "not_an_ally"),
        ("Координирую Лину", "self_target"),
        ("Реакцией координирую Торвальда", "over_budget"),
    ],
)
def test_t24_faults(turn, code):
    assert play(post("Лина", turn)).findings == [(code, "Лина")]


def test_t25_perception_halves_zone_damage_on_an_npc():
    assert play(THROW, Лина=GRENADE, Орк={"perception": 8}).lost == {"Орк": 8}


@pytest.mark.parametrize(
    ("turn", "cover", "lost"),
    [
        ("Занимаю половинное укрытие", "none", {"Орк": 8}),
        ("Выхожу из укрытия", "full", {"Орк": 16}),
        ("Пас", "full", {}),
    ],
)
def test_t26_cover_counts_as_it_is_at_the_blast(turn, cover, lost):
    assert play(THROW, post("Орк", turn), Лина=GRENADE, Орк={"cover": cover}).lost == lost


def test_t26_a_move_before_the_throw_is_no_escape():
    assert play(THROW, post("Орк", "Отступаю"), Лина=GRENADE, Орк={"initiative": 9}).lost == {"Орк": 16}


def test_t26_a_juggler_sends_the_grenade_where_the_gm_says():
    played = play(
        post("Орк", "Бросаю гранату в Торвальда", "4d6 4,4,4,4"),
        post("Торвальд", "Отбрасываю гранату", "1d10 1 защита"),
        Орк=GRENADE,
        Торвальд={"keywords": "жонглёр"},
    )
    assert (played.lost, played.findings) == ({"Торвальд": 16}, [("needs_ruling", "Торвальд")])
    assert played.fixed("needs_ruling").lost == {}
    assert played.ruled({"kind": "outcome", "actor": "Торвальд", "target": "Гоблин"}).lost == {"Гоблин": 16}


@pytest.mark.parametrize(("hp", "lost"), [(7, {"Орк": 7, "Гоблин": 3}), (8, {"Орк": 7})])
def test_a_step_can_wait_for_a_fall(hp, lost):
    turn = post("Лина", "Стреляю в Орка, если убью — реакцией в Гоблина", *HIT, "2d10 9,9", "2d6 1,2")
    assert play(turn, Орк={"hp": hp}).lost == lost

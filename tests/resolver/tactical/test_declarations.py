"""D1 to D8 for a turn of several steps, and the GM's rulings on it."""

import pytest

from roundkeeper_resolver.records.problems import BadInputError
from tests.resolver.tactical.arena import HIT, play, post, version

AT_ORC, AT_GOBLIN = "Стреляю в Орка", "Стреляю в Гоблина"
ROPE = "Перерубаю канат, чтобы люстра упала на Гоблина"


def test_d1_the_story_only_suggests():
    played = play(post("Лина", "", text="Лина вскинула пистолет и выстрелила в Орка."))
    assert (played.findings, played.steps("Лина")) == ([("missing_declaration", "Лина")], [])
    assert played.fixed("missing_declaration").steps("Лина") == [("attack", "Орк")]


@pytest.mark.parametrize(
    ("message", "comment"),
    [
        ("Стреляю", "по Орку"),
        ("", "стреляю в Орка"),
        ("", "Орк"),
        ("Стреляю в жирного", "атака по Орку"),
        (AT_ORC, "атака"),
    ],
)
def test_d2_either_the_message_or_the_comment_names_the_target(message, comment):
    played = play(post("Лина", message, f"1d10 9 {comment}", "2d6 3,4"))
    assert (played.lost, played.findings) == ({"Орк": 7}, [])


def test_d2_a_bare_d10_is_an_attack_unless_the_fighter_is_attacked():
    assert play(post("Лина", "", "1d10 9")).findings == [("missing_target", "Лина")]
    assert play(post("Лина", "", "1d10 9"), post("Орк", "Бью Лину")).findings == [("missing_declaration", "Лина")]


def test_d2_a_comment_can_add_a_step():
    played = play(post("Лина", AT_ORC, *HIT, "2d10 9,9 реакцией стреляю в Гоблина", "2d6 1,1"))
    assert (played.lost, played.findings) == ({"Орк": 7, "Гоблин": 2}, [])


def test_d3_a_faulty_step_leaves_the_others_and_its_fix_keeps_the_rolls():
    played = play(post("Лина", "Меняю оружие на нож и бью жирного", *HIT))
    assert (played.findings, played.fighters["Лина"]["weapons"][0]["name"]) == ([("unknown_target", "Лина")], "нож")
    assert played.fixed("unknown_target").lost == {"Орк": 7}


@pytest.mark.parametrize(
    ("message", "comment"),
    [(AT_ORC, "атака по Гоблину"), ("Пропускаю ход", "стреляю в Гоблина"), (AT_ORC, "захват Орка")],
)
def test_d4_the_message_and_the_comment_must_agree(message, comment):
    played = play(post("Лина", message, f"1d10 9 {comment}", "2d6 3,4 урон"))
    assert (played.lost, played.findings) == ({}, [("conflicting_declaration", "Лина")])
    assert "Лина" in played.outcome.waiting_for


def test_d6():
    assert play(post("Лина", AT_ORC, *HIT), Лина={"hp": 0}).findings == [("actor_out", "Лина")]
    assert play(post("Лина", "", text="Лина лежит."), Лина={"hp": 0}).findings == []
    assert play(post("Лина", "Стреляю в себя", *HIT)).findings == [("self_target", "Лина")]
    corpse = play(post("Лина", AT_ORC, *HIT), Орк={"hp": 0})
    assert corpse.fixed("target_out").lost == {"Гоблин": 7}
    ally = play(post("Лина", AT_ORC, *HIT), Орк={"side": "Отряд"})
    assert (ally.lost, ally.findings) == ({"Орк": 7}, [("friendly_fire", "Лина")])


@pytest.mark.parametrize("early", [[], ["1d10 5 защита"], ["1d10 5 инициатива", "1d10 5 спас"]])
def test_d7_only_a_check_or_damage_locks_the_turn(early):
    played = play(post("Лина", AT_ORC, *early), post("Лина", AT_GOBLIN, *HIT))
    assert (played.lost, played.findings) == ({"Гоблин": 7}, [])


@pytest.mark.parametrize(
    "posts",
    [
        [post("Лина", AT_ORC, *HIT), post("Лина", AT_GOBLIN)],
        [post("Лина", AT_ORC, HIT[1]), post("Лина", AT_GOBLIN, HIT[0])],
        [post("Лина", AT_GOBLIN, *HIT, versions=[version(AT_ORC, *HIT)])],
    ],
)
def test_d7_a_change_after_the_roll_is_ignored_until_the_gm_accepts_it(posts):
    played = play(*posts)
    assert (played.lost, played.findings) == ({"Орк": 7}, [("changed_after_roll", "Лина")])
    accepted = played.fixed("changed_after_roll")
    assert (accepted.lost, accepted.findings) == ({"Гоблин": 7}, [])


def test_d7_a_step_cannot_be_added_after_the_roll():
    played = play(post("Лина", f"Прицеливаюсь. {AT_ORC}", *HIT, "1d6 6", versions=[version(AT_ORC, *HIT)]))
    assert played.lost == {"Орк": 7}
    assert ("changed_after_roll", "Лина") in played.findings


@pytest.mark.parametrize("later", ["Защищаюсь", "Докидываю урон", "стреляю в орка!", "Спасибо", ""])
def test_d7_a_later_post_that_changes_nothing_is_no_finding(later):
    played = play(post("Лина", f"Целюсь. {AT_ORC}", HIT[0]), post("Лина", later, "3d6 1,2,3 урон по Орку"))
    assert (played.lost, played.findings) == ({"Орк": 6}, [])


def test_d7_a_target_supplied_later_is_accepted_and_shown():
    played = play(post("Лина", "Целюсь и стреляю", "1d10 9", "3d6 1,2,3"), post("Лина", "В Гоблина"))
    assert (played.lost, played.finding("changed_after_roll").params["supplied"]) == ({"Гоблин": 6}, True)


def test_d7_before_the_roll_a_post_can_add_to_the_turn_or_name_its_target():
    added = play(post("Лина", AT_ORC), post("Лина", "Также смягчаю удар"))
    named = play(post("Лина", "Целюсь и стреляю"), post("Лина", "Орк"))
    assert (added.steps("Лина"), named.steps("Лина")) == (
        [("attack", "Орк"), ("soften",)],
        [("aim",), ("attack", "Орк")],
    )


def test_d7_a_d10_rolled_with_a_pass_cannot_become_a_check():
    played = play(post("Лина", "Пас", "1d10 10"), post("Лина", AT_ORC, "2d6 3,4"))
    assert (played.lost, played.findings) == ({}, [("missing_roll", "Лина")])


def test_d7_deleting_a_post_undoes_a_declaration_and_never_a_roll():
    assert play(post("Лина", AT_ORC, deleted=True)).steps("Лина") == []
    rolled = play(post("Лина", AT_ORC, *HIT, deleted=True), post("Лина", AT_ORC, "1d10 10", "2d6 6,6"))
    assert (rolled.lost, rolled.findings) == ({"Орк": 7}, [("post_deleted", "Лина")])
    defended = play(post("Лина", AT_ORC, "1d10 1 защита", deleted=True), post("Орк", "Бью Лину", "2d6 4,5"))
    assert (defended.steps("Лина"), defended.lost) == ([], {"Лина": 9})


def test_d8_quoted_and_struck_words_declare_nothing_and_spans_point_into_the_source():
    message = f"[quote]{AT_ORC}[/quote][s]{AT_GOBLIN}[/s] [b]Пью зелье[/b]"
    played = play(post("Лина", message))
    assert played.steps("Лина") == [("special",)]
    assert message[slice(*played.finding("needs_ruling").span)] == "Пью зелье"


def test_a_question_is_pointed_out():
    assert play(post("Лина", f"{AT_ORC}. А сколько у него хитов?", *HIT)).outcome.says_more == ["1"]


@pytest.mark.parametrize(("face", "lost"), [(7, {"Гоблин": 30}), (6, {"Лина": 9})])
def test_t27_the_rest_of_the_round_follows_from_the_gms_check(face, lost):
    played = play(
        post("Торвальд", ROPE, f"1d10 {face} проверка"),
        post("Гоблин", "Стреляю в Лину", "2d6 4,5"),
        post("Лина", "Пас", "1d10 1"),
    )
    ruled = played.ruled({"kind": "outcome", "actor": "Торвальд", "check": 6, "damage": 30, "text": "Люстра качнулась"})
    assert (ruled.lost, ruled.findings) == (lost, [])
    assert "Люстра качнулась." in ruled.summary
    assert "канат" not in ruled.summary


def test_t27_a_check_that_was_not_rolled_is_owed():
    ruled = play(post("Торвальд", ROPE)).ruled({"kind": "outcome", "actor": "Торвальд", "check": 6, "damage": 3})
    assert (ruled.lost, ruled.findings) == ({}, [("missing_roll", "Торвальд")])


def test_t27_a_special_action_costs_an_action_once_it_is_ruled_on():
    played = play(post("Торвальд", "Пинаю стол и бью Орка", "2d10 9,1 атака", "2d6 3,4"))
    assert (played.lost, played.fixed("needs_ruling").lost) == ({"Орк": 7}, {})
    assert played.ruled({"kind": "void", "actor": "Торвальд", "step": 1}).lost == {"Орк": 7}


def test_t27_entered_dice_are_drawn_less_the_soak_and_a_status_is_set():
    played = play(post("Торвальд", ROPE), Гоблин={"soak": 2})
    ruled = played.ruled(
        {"kind": "outcome", "actor": "Торвальд", "target": "Гоблин", "damage": "3d1+1", "fields": {"cover": "полное"}},
        {"kind": "outcome", "actor": "Торвальд", "target": "Тролль", "damage": "3d1"},
    )
    assert (ruled.lost, ruled.fighters["Гоблин"]["cover"]) == ({"Гоблин": 2, "Тролль": 3}, "full")


def test_t27_damage_needs_a_target_and_a_number():
    played = play(post("Лина", "Пью зелье"))
    ruled = played.ruled({"kind": "outcome", "actor": "Лина", "damage": 3})
    assert ruled.finding("needs_ruling").params["reason"] == "damage_to_whom"
    for damage in ("много", -3):
        with pytest.raises(BadInputError, match="entered_damage"):
            played.ruled({"kind": "outcome", "actor": "Лина", "damage": damage})


def test_t2_the_gm_decides_an_attack_on_a_player():
    played = play(post("Лина", "Стреляю в Торвальда", *HIT), post("Торвальд", "Бью Орка", *HIT))
    assert played.fixed("needs_ruling").lost == {"Торвальд": 7, "Орк": 7}
    assert played.ruled({"kind": "outcome", "actor": "Лина", "damage": 30}).lost == {"Торвальд": 30}


def test_a_ruling_goes_stale_when_the_declaration_changes_its_meaning():
    fix = play(post("Лина", "Пью зелье")).finding("needs_ruling").fixes[0]
    assert play(post("Лина", "пью  зелье!")).ruled(fix).findings == []
    assert ("ruling_stale", "Лина") in play(post("Лина", "Пью яд")).ruled(fix).findings


def test_a_voided_turn_is_not_awaited():
    ruled = play(post("Лина", AT_ORC)).ruled({"kind": "void", "actor": "Лина"}, {"kind": "void", "actor": "Орк"})
    assert (ruled.findings, ruled.outcome.waiting_for) == ([], ["Торвальд", "Гоблин", "Тролль"])


def test_conduct_is_checked_only_if_the_gm_asks():
    leak = post("Лина", AT_ORC, *HIT, text="Лина выстрелила, и Орк рухнул замертво с пулей во лбу.")
    assert play(leak).findings == []
    assert play(leak, options={"conduct": True}).findings == [("result_leak", "Лина")]

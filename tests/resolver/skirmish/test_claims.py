import pytest

from tests.resolver.skirmish.table import accepted, codes, d10, play, post


@pytest.mark.parametrize("other", ["харальд", "саню", "иван", "по зоргу", "славу", "Жирного"])
def test_d4_a_word_that_may_be_another_name_conflicts_in_any_letter_case(other):
    outcome = play(post("Бьорн", "бью петю", d10(5, other)))
    assert (accepted(outcome), codes(outcome)) == ([], ["conflicting_declaration"])


def test_d4_an_unknown_name_in_the_message_conflicts_with_the_comment():
    assert codes(play(post("Бьорн", "бью харальда", d10(5, "петя")))) == ["conflicting_declaration"]


def test_d4_a_comment_does_not_excuse_a_second_target_who_is_unknown():
    assert codes(play(post("Бьорн", "Бью Петю и Харальда", d10(5, "Петя")))) == ["multiple_actions"]


@pytest.mark.parametrize("comment", ["жирного", "по здоровяку", "шмяк", "дзынь", "виброклинок", "хедшот"])
def test_d2_a_description_a_cry_or_a_weapon_names_nobody_else(comment):
    assert accepted(play(post("Бьорн", "бью петю", d10(5, comment)))) == [("Бьорн", "attack", "Петя")]


@pytest.mark.parametrize("cry", ["банзайка", "алга", "кийя"])
def test_d2_a_cry_in_no_dictionary_names_nobody_else(cry):
    assert accepted(play(post("Бьорн", "Бью Петю", d10(5, cry)))) == [("Бьорн", "attack", "Петя")]


THREAT = "Пусть Клава отведает стали"


@pytest.mark.parametrize(("message", "comment"), [(THREAT, ""), (THREAT, "атака"), ("Атакую", THREAT), ("", THREAT)])
def test_d2_a_d10_attacks_the_one_enemy_who_is_threatened(message, comment):
    assert accepted(play(post("Бьорн", message, d10(5, comment)))) == [("Бьорн", "attack", "Клава")]


def test_d2_a_threat_with_no_roll_is_no_attack():
    assert accepted(play(post("Бьорн", THREAT))) == []


def test_d4_a_threat_conflicts_with_another_target():
    assert codes(play(post("Бьорн", THREAT, d10(5, "Петя")))) == ["conflicting_declaration"]


def test_d7_a_later_threat_does_not_replace_a_declaration():
    assert accepted(play(post("Бьорн", "Помогаю Ульфу"), post("Бьорн", THREAT))) == [("Бьорн", "assist", "Ульф")]


def test_d7_a_threat_after_the_roll_is_no_change():
    assert codes(play(post("Бьорн", "Бью Петю", d10(5)), post("Бьорн", THREAT))) == []

"""Whose a post is (D8)."""

import pytest

from roundkeeper_resolver.resolve import resolve
from tests.resolver.skirmish.table import (
    FIGHTERS,
    accepted,
    after,
    codes,
    d10,
    fallen,
    fighters,
    found,
    play,
    post,
    round_file,
    ruled,
    version,
)

TWO = fighters(Бьорн={"player": "ivan"}, Ульф={"player": "Ivan"}, Клава={"player": "kate"})


def test_the_player_finds_the_fighter_when_there_is_no_character():
    outcome = play(post(None, "Атакую Бьорна", d10(9), player="KATE"), fighters=TWO)
    assert accepted(outcome) == [("Клава", "attack", "Бьорн")]


def test_a_replacement_player_posting_as_the_same_character_just_works():
    outcome = play(post("клава", "Пропускаю ход", player="newcomer"), fighters=TWO)
    assert (codes(outcome), accepted(outcome)) == ([], [("Клава", "pass", None)])


def test_a_near_name_is_asked_about_and_a_link_lasts():
    file = round_file(post("Бьорн Медведь", "Атакую Клаву", d10(9)), post("Бьорн Медведь", "Это всё"))
    assert accepted(resolve(file)) == []
    linked = resolve(ruled(file, found(resolve(file), "unknown_author").fixes[0]))
    assert (fallen(linked), after(linked, "Бьорн")["authors"]) == ({"Клава"}, ["Бьорн Медведь"])


@pytest.mark.parametrize("author", [{"character": "DungeonMaster"}, {"character": None, "player": "anna", "gm": True}])
def test_the_gms_post_declares_nothing(author):
    outcome = play(post("", "Атакую Клаву", d10(9)) | author)
    assert (codes(outcome), accepted(outcome)) == ([], [])


def test_the_gm_can_post_as_a_fighter():
    assert fallen(play(post("Клава", "Атакую Бьорна", d10(9), gm=True))) == {"Бьорн"}


@pytest.mark.parametrize(
    "fields",
    [
        version("Ульф: бью Клаву", d10(9)),
        version("[b]Ульф[/b] — бью Клаву", d10(9)),
        version("Ульф атакует Клаву", d10(9)),
        version("", d10(9, "Ульф: по Клаве")),
        version("Бью Клаву", d10(9), text="Ульф шагнул вперёд."),
    ],
)
def test_one_player_with_two_fighters_names_the_one_who_acts(fields):
    outcome = play(post(None, player="ivan") | fields, fighters=TWO)
    assert (codes(outcome), accepted(outcome)) == ([], [("Ульф", "attack", "Клава")])


def test_one_post_can_declare_for_both():
    outcome = play(post(None, "Бьорн: атакую Васю\nУльф: помогаю Бьорну", d10(3), player="ivan"), fighters=TWO)
    assert (codes(outcome), fallen(outcome)) == ([], {"Вася"})


def test_a_span_in_a_shared_post_points_into_the_whole_message():
    message = "Бьорн: пропускаю ход\nУльф: помогаю Васе"
    start, end = found(play(post(None, message, player="ivan"), fighters=TWO), "not_an_ally").span
    assert "Васе" in message[start:end]


@pytest.mark.parametrize("message", ["Бью Клаву", "Бьорн: бью Клаву\nУльф: бью Васю"])
def test_otherwise_the_gm_is_asked(message):
    outcome = play(post(None, message, d10(9), player="ivan"), fighters=TWO)
    assert (codes(outcome), accepted(outcome)) == (["ambiguous_author"], [])


def test_the_answer_holds_for_that_post_alone():
    file = round_file(post(None, "Бью Клаву", d10(9), player="ivan"), fighters=TWO)
    outcome = resolve(ruled(file, found(resolve(file), "ambiguous_author").fixes[1]))
    assert (accepted(outcome), after(outcome, "Ульф")["authors"]) == ([("Ульф", "attack", "Клава")], [])


def test_a_numbered_groups_post_is_each_members():
    goblins = [{"name": f"Гоблин {number}", "side": "Юг", "coolness": 9} for number in (1, 2)]
    outcome = play(post("Гоблины", "Пропускаю ход"), fighters=[*FIGHTERS, *goblins])
    assert accepted(outcome) == [("Гоблин 1", "pass", None), ("Гоблин 2", "pass", None)]


def test_the_discussion_is_checked_by_player_and_declares_nothing():
    talk = "Давайте в этом раунде все бьём Бьорна, а Вася пусть поможет Пете."
    outcome = play(post(None, "Пропускаю ход", player="kate", channel="discussion", text=talk), fighters=TWO)
    assert (found(outcome, "meta_tactics").actor, accepted(outcome)) == ("Клава", [])


def test_each_part_of_a_shared_post_is_checked_for_tampering():
    message = "Бьорн: помогаю Ульфу\nУльф: бью Петю"
    shared = post(None, message, d10(9), player="ivan", versions=[version(message, d10(1))])
    assert found(play(shared, fighters=TWO), "roll_changed").actor == "Ульф"

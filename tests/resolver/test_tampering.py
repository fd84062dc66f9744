"""What the versions of a post show (D7 and tampering)."""

import pytest

from roundkeeper_resolver.resolve import resolve
from tests.resolver.skirmish.table import (
    accepted,
    codes,
    d10,
    fallen,
    found,
    play,
    post,
    round_file,
    ruled,
    version,
)

AT = "2030-01-01T12:{:02}:00+03:00".format


def test_a_target_edited_after_the_roll_shows_both_versions_and_the_first_stands():
    outcome = play(post("Бьорн", "Атакую Васю", d10(9), versions=[version("Атакую Клаву", d10(9))]))
    assert fallen(outcome) == {"Клава"}
    finding = found(outcome, "changed_after_roll")
    assert (finding.params["before"], finding.params["after"]) == ("Атакую Клаву", "Атакую Васю")


def test_a_mended_typo_or_story_is_no_finding():
    first = version("атакую клаву", d10(9), text="Бьорн поднял тапор.")
    outcome = play(post("Бьорн", "Атакую Клаву!", d10(9), text="Бьорн поднял топор.", versions=[first]))
    assert (codes(outcome), fallen(outcome)) == ([], {"Клава"})


def test_a_mended_typo_in_a_rejected_declaration_adds_no_second_finding():
    roll = d10(9, "по Васе")
    assert codes(play(post("Бьорн", "Атакую Клаву.", roll, versions=[version("атакую клаву", roll)]))) == [
        "conflicting_declaration"
    ]


def test_an_edit_before_the_roll_replaces_the_declaration():
    outcome = play(post("Бьорн", "Атакую Васю", d10(9), versions=[version("Атакую Клаву")]))
    assert (codes(outcome), fallen(outcome)) == (["roll_appended"], {"Вася"})


@pytest.mark.parametrize(("edited", "target"), [(AT(1), "Вася"), (AT(5), "Клава"), (AT(9), "Клава"), (None, "Клава")])
def test_an_edit_of_an_earlier_post_counts_only_if_it_surely_came_before_the_roll(edited, target):
    declared = post("Бьорн", "Атакую Васю", versions=[version("Атакую Клаву")], posted=AT(0), edited=edited)
    outcome = play(declared, post("Бьорн", "", d10(9), posted=AT(5)))
    assert fallen(outcome) == {target}
    assert codes(outcome) == (["changed_after_roll"] if target == "Клава" else [])


def test_a_change_that_was_taken_back_is_no_finding():
    versions = [version("Атакую Клаву", d10(9)), version("Атакую Васю", d10(9))]
    assert codes(play(post("Бьорн", "Атакую Клаву", d10(9), versions=versions))) == []


def test_a_target_supplied_by_an_edit_is_accepted_once():
    versions = [version("Атакую", d10(9)), version("Атакую Клаву", d10(9))]
    outcome = play(post("Бьорн", "Атакую Васю", d10(9), versions=versions))
    assert fallen(outcome) == {"Клава"}
    assert [each.params["supplied"] for each in outcome.findings] == [True, False]


def test_a_target_supplied_with_a_fresh_roll_aims_the_first_die():
    outcome = play(post("Бьорн", "", d10(2)), post("Бьорн", "Атакую Васю", d10(9)))
    assert (accepted(outcome), fallen(outcome)) == ([("Бьорн", "attack", "Вася")], set())
    assert codes(outcome) == ["changed_after_roll", "extra_roll"]


def test_an_appended_reroll_does_not_count():
    outcome = play(post("Бьорн", "Атакую Васю", d10(2), d10(9), versions=[version("Атакую Васю", d10(2))]))
    assert (codes(outcome), fallen(outcome)) == (["extra_roll", "roll_appended"], set())
    assert all(finding.secret for finding in outcome.findings)


def test_an_appended_bonus_attack_counts():
    outcome = play(
        post("Бьорн", "Атакую Клаву", d10(10), d10(7, "по Васе"), versions=[version("Атакую Клаву", d10(10))])
    )
    assert (codes(outcome), fallen(outcome)) == (["roll_appended"], {"Клава", "Вася"})


@pytest.mark.parametrize("between", [[], [version("Атакую Васю")]])
def test_an_overwritten_roll_stands(between):
    outcome = play(post("Бьорн", "Атакую Васю", d10(9), versions=[version("Атакую Васю", d10(2)), *between]))
    assert (codes(outcome), fallen(outcome)) == (["roll_changed"], set())


def test_a_reworded_roll_comment_is_a_change_after_the_roll():
    outcome = play(post("Бьорн", "", d10(9, "по Васе"), versions=[version("", d10(9, "по Клаве"))]))
    assert (codes(outcome), fallen(outcome)) == (["changed_after_roll"], {"Клава"})


def test_one_roll_printed_two_ways_is_one_roll():
    old = {"dice": "1D10+2", "total": 9}
    assert (
        codes(play(post("Бьорн", "Атакую Васю", d10(7, dice="1d10 + 2"), versions=[version("Атакую Васю", old)]))) == []
    )


def test_deleting_a_post_does_not_undo_its_roll_unless_the_gm_says_so():
    file = round_file(post("Бьорн", "Атакую Васю", d10(2), deleted=True), post("Бьорн", "Атакую Васю", d10(9)))
    outcome = resolve(file)
    assert (codes(outcome), fallen(outcome)) == (["extra_roll", "post_deleted"], set())
    forgiven = resolve(ruled(file, found(outcome, "post_deleted").fixes[0]))
    assert (codes(forgiven), fallen(forgiven)) == ([], {"Вася"})


def test_a_deleted_post_without_a_roll_withdraws_its_declaration():
    outcome = play(post("Ульф", "Помогаю Бьорну", deleted=True))
    assert (codes(outcome), accepted(outcome)) == ([], [])
    assert "Ульф" in outcome.waiting_for


def test_deleting_the_declaration_that_aimed_a_roll_is_shown():
    outcome = play(post("Бьорн", "Атакую Петю", deleted=True), post("Бьорн", "", d10(7)))
    assert found(outcome, "post_deleted").evidence == "Атакую Петю"


@pytest.mark.parametrize("typed", ["1) 1D10 + 1: 7 + 1 = 8", "[b]1к10[/b] = 9", "Результат броска 1D10: 6"])
def test_a_typed_roll_is_found(typed):
    outcome = play(post("Бьорн", "Пропускаю ход", text=f"Бьорн ждёт.\n{typed}"), options={"conduct": False})
    assert codes(outcome) == ["fake_roll"]


@pytest.mark.parametrize(
    "text", ["[quote]Результат броска 1D10: 6[/quote]", "Кидать надо 1к10?", "Ворота блока к4: заперты."]
)
def test_a_quoted_roll_or_talk_of_dice_is_no_typed_roll(text):
    assert codes(play(post("Бьорн", "Пропускаю ход", text=text), options={"conduct": False})) == []


@pytest.mark.parametrize(
    ("roll", "fields", "code", "severity"),
    [
        (d10(9, public=True), {}, "open_roll", "warning"),
        (d10(9, forgeable=True), {}, "forgeable_roll", "note"),
        (d10(9), {"first_version_unknown": True}, "first_version_unknown", "note"),
        (d10(9), {"message_public": True}, "open_declaration", "warning"),
        (d10(9), {"rolls_missing": True}, "rolls_missing", "warning"),
        (d10(9), {"posted": AT(31)}, "late_post", "note"),
        (d10(9), {"text": "ы" * 100_001}, "post_too_large", "warning"),
    ],
)
def test_the_gm_is_told_and_the_attack_counts(roll, fields, code, severity):
    outcome = play(post("Бьорн", "Атакую Клаву", roll, **fields), deadline=AT(30))
    assert [(each.code, each.severity) for each in outcome.findings] == [(code, severity)]
    assert fallen(outcome) == {"Клава"}


def test_the_die_is_derived_from_a_total():
    assert fallen(play(post("Бьорн", "Атакую Клаву", {"dice": "1D10+2", "total": 9}))) == {"Клава"}
    assert fallen(play(post("Бьорн", "Атакую Клаву", {"dice": "1D10+2", "total": 8}))) == set()


@pytest.mark.parametrize(
    "result", [{"total": 13}, {"total": 2}, {"faces": [11]}, {"faces": [0]}, {"faces": [9, 9]}, {}]
)
def test_a_result_that_no_face_fits_is_a_finding(result):
    outcome = play(post("Бьорн", "Атакую Клаву", {"dice": "1d10+2", **result}))
    assert (found(outcome, "impossible_roll").severity, accepted(outcome)) == ("error", [])


LEAK = "Клаву я убил, она мертва."


def dismissed_and_edited(text):
    first = post("Олаф", "Атакую Клаву", d10(4), text=LEAK)
    dismissal = found(play(first), "result_leak").fixes[-1].as_json()
    edited = first | {"text": text, "versions": [version("Атакую Клаву", d10(4), text=LEAK)]}
    return play(edited, rulings=[dismissal])


def test_a_dismissed_leak_stays_dismissed_when_the_story_is_edited_elsewhere():
    assert codes(dismissed_and_edited(f"Над мостом стоял туман. {LEAK} Где-то кричали вороны.")) == []


def test_a_dismissal_does_not_cover_a_new_leak():
    assert codes(dismissed_and_edited("Олаф выстрелил в Клаву, но промахнулся.")) == ["result_leak"]


def test_a_leak_that_was_edited_out_is_still_shown():
    outcome = play(post("Олаф", "Атакую Клаву", d10(4), versions=[version("Атакую Клаву", d10(4), text=LEAK)]))
    finding = found(outcome, "result_leak")
    assert (finding.params["edited_out"], finding.span) == (True, None)


def test_conduct_can_be_turned_off():
    assert codes(play(post("Олаф", "Атакую Клаву", d10(4), text=LEAK), options={"conduct": False})) == []

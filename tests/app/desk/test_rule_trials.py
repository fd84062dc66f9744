"""Trying a declaration on the rules page, and the snippets of its help."""

import pytest

from roundkeeper.operations.rulebooks import examine
from roundkeeper.setup.snippets import SNIPPETS, with_snippet
from roundkeeper_resolver.rulesets.rulebook.loading import SHIPPED, shipped_text
from roundkeeper_templates.phrases import phrase
from tests.app import own_rules
from tests.app.desk.test_rules_page import DOUBLED, RULES, started
from tests.app.table import stored_rows


def tried(page, **typed):
    return page.press("Разыграть", **{key if key == "text" else f"try.{key}": value for key, value in typed.items()})


@pytest.mark.parametrize("rolls", ["4", "1d6: 4", "к6 = 4", "1D6 (4)"])
def test_a_trial_goes_by_the_editor_and_touches_nothing(table, gm, rolls):
    own_rules.begin(table)
    own_rules.strike(table, 3)
    status, rows = table.poll(), stored_rows(table)
    page = tried(gm.open(RULES), text=DOUBLED, who="Клава", words="Бью Бьорна", rolls=rolls)
    assert page.text("#trial .read") == "Клава: тумак → Бьорн"
    assert page.text("#trial .changes") == "Бьорн, жизнь: 10 → 2"
    assert "Клава бьёт Бьорна" in page.text("#trial .bb") and page.text("#trial .banner") == ""
    assert (table.status(), stored_rows(table)) == (status, rows)


@pytest.mark.parametrize(
    ("rolls", "told"),
    [
        ("", "броска 1d10 нет"),
        ("11", "не может выпасть 11"),
        ("2d10: 4", "по числу на каждый кубик"),
        ("много", "не прочитать"),
        ("3 4", "не понадобилось — 4"),
        ("1d6: 4", "1d10"),
    ],
)
def test_dice_that_are_missing_or_wrong_are_told(table, gm, rolls, told):
    page = tried(gm.open(RULES), words="Бью Клаву", rolls=rolls)
    assert told in page.text("#trial .banner") and page.value("try.rolls") == rolls


def test_the_target_answers_and_samples_stand_in_for_a_roster_that_does_not_fit(table, gm):
    page = started(gm, "shipped:duel")
    assert "пробные: Ильза, Гектор" in page.text("#cast")
    page = tried(page, words="Бью Гектора", rolls="7")
    assert "Гектор: нужен ответ" in page.text("#trial") and page.html.select("#answer[open]")
    page = tried(page, answer_words="Ставлю блок", answer_rolls="2")
    assert page.text("#trial .changes") == "Гектор, жизнь: 6 → 5"


def test_tactical_dice_go_to_the_check_the_damage_and_the_defence(table, gm):
    page = tried(started(gm, "shipped:tactical"), words="Бью Берту", rolls="10 3 4")
    assert page.text("#trial .changes").startswith("Берта, хиты: 20 → ") and page.text("#trial .banner") == ""
    page = tried(page, who="Берта", words="Бью Арно", rolls="")
    assert "защиты" in page.text("#trial .banner")
    page = tried(page, rolls="2d6: 1 2", answer_rolls="1")
    assert page.text("#trial .changes") == "Арно, хиты: 20 → 17"


def test_an_edited_skirmish_shows_no_comparison_that_is_false(table, gm):
    text = shipped_text("skirmish").replace('"бросок >= крутизна"', '"бросок >= крутизна + 4"')
    page = tried(gm.open(RULES), text=text, words="Бью Клаву", rolls="7")
    assert "= 8, броня выдержала" in page.text("#trial .sums") and "не сделал" not in page.text("#trial")


@pytest.mark.parametrize("start", [*(f"shipped:{name}" for name in SHIPPED), "blank:"])
def test_every_book_can_be_tried_with_an_empty_roster(table, gm, start):
    table.write_roster("Имя;Сторона\n")
    page = started(gm, start)
    first, second, *_ = (one["value"] for one in page.html.select('[name="try.who"] option'))
    page = tried(page, words=f"Атакую: {second}", rolls="2 2")
    assert page.text("#trial .read").startswith(f"{first}: ") and not page.text("#trial .error")


@pytest.mark.parametrize("language", ["ru", "en"])
@pytest.mark.parametrize("book", [*SHIPPED, "blank", "tactical"])
def test_every_snippet_fits_every_book(book, language):
    text = shipped_text(book) if book in SHIPPED else phrase(language, f"rule_text.{book}")
    for kind in SNIPPETS:
        text, line = with_snippet(text, language, kind, 1)
        assert text.split("\n")[line - 1] == phrase(language, f"rule_text.{kind}").split("\n")[0]
    assert examine(text, language).mistakes == []


def test_an_outcome_needs_an_action_to_join(table, gm):
    page = started(gm, "shipped:tactical").press("Вставить", "pre:has(#snippet-outcome) + div")
    assert "Сначала вставьте действие" in page.alert
    page = page.press("Вставить", "pre:has(#snippet-action) + div")
    assert "Действие «запугивание»" in page.text("#telling")

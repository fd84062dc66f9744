import pytest

from roundkeeper.config.load import load_config
from roundkeeper.operations.rulebooks import lines_about
from roundkeeper_resolver.records.rounds import RoundFile
from roundkeeper_resolver.records.rulings import with_options
from roundkeeper_resolver.rulesets.registry import RULESETS
from roundkeeper_templates.phrases import catalogue
from tests.app.desk.visitor import SETTINGS
from tests.app.own_rules import BOOK, begin, strike
from tests.app.table import fighter

OWN_OPTIONS = """
[[option]]
name = "force"
header = "Сила удара"
default = 1
max = 5

[[option]]
name = "ground"
header = "Земля"
values = { dry = "сухая", wet = "мокрая" }
default = "dry"
"""


def save(page, **options):
    return page.press("Сохранить", "#options", **{f"option.{name}": value for name, value in options.items()})


def in_force(table):
    file = RoundFile.parse(table.json("export", "bridge"))
    return with_options(file.options, file.rulings)


@pytest.mark.parametrize("ruleset", RULESETS)
def test_every_option_has_a_control_a_meaning_and_a_default(table, gm, ruleset):
    table.configure(ruleset=ruleset)
    page, names = gm.open(SETTINGS), RULESETS[ruleset].options.model_fields
    for name, control in zip(names, page.html.select(".option"), strict=True):
        assert control.select_one(f'[name="option.{name}"]')
        assert catalogue("ru")[f"option_meaning.{name}"] in control.get_text()
        assert "По умолчанию" in control.get_text()


def test_before_the_fight_an_option_goes_to_the_config(table, gm):
    table.poll()
    page = save(gm.open(SETTINGS), armor_loss="per_round", rage_chains=[])
    assert load_config(table.file).fights["bridge"].options == {"armor_loss": "per_round", "rage_chains": False}
    save(page, armor_loss="per_hit")
    assert in_force(table) == {"rage_chains": False}


def test_in_a_fight_the_effect_is_told_and_can_be_undone(table, gm):
    begin(table, BOOK.replace("-= бросок", "-= бросок * force") + OWN_OPTIONS)
    strike(table, 3)
    table.poll()
    page = gm.open(SETTINGS)
    assert "бросок × «Сила удара»" in page.text(".option:-soup-contains('Сила удара')")
    assert lines_about(BOOK.replace("-= бросок", "-= force") + OWN_OPTIONS, "Сила удара", "en")
    refused = save(page, force="9", ground="wet")
    assert (refused.alert, refused.value("option.ground")) == (
        "Сила удара: 9 — слишком много, нужно не больше 5.",
        "wet",
    )
    page = save(page, force="2", ground="wet")
    assert "Клава, жизнь: 7 → 4" in page.text("[role=status]")
    assert "сила удара: 2; земля: мокрая" in page.text("#options-decisions")
    page = page.press("Отменить", "#options")
    assert (page.value("option.force"), fighter(table.status(), "Клава")["life"]) == ("1", 7)


def test_an_old_tab_keeps_what_was_set_since(table, gm):
    table.everyone_passes()
    table.poll()
    old = gm.open(SETTINGS)
    table.rule("options", "armor_loss=per_round")
    save(old, show_dice="1")
    table.approve()
    assert in_force(table) == {"armor_loss": "per_round", "show_dice": True}
    assert save(gm.open(SETTINGS), armor_loss="per_hit").alert == ""
    assert in_force(table)["armor_loss"] == "per_hit"


def test_covers_are_added_and_removed_and_last_into_the_next_round(table, gm):
    table.write_roster("Имя;Сторона;Игрок;Хиты;КБ\nБьорн;Север;bjorn77;30;6\nКлава;Юг;klava;30;6\n")
    table.configure(ruleset="tactical", options={"covers": {"ящики": "half", "стена": "full"}})
    table.post("Бьорн", "Пропускаю ход")
    table.poll()
    page = save(gm.open(SETTINGS), **{"covers.name": ["", "стена", "бочка"], "keywords": "Вор, #маг"})
    assert "укрытия: ящики — убрано из списка, бочка — половинное" in page.text("#options-decisions")
    assert table.approve("--force").status == 0
    page = gm.open(SETTINGS)
    assert [one["value"] for one in page.html.select('[name="option.covers.name"]')] == ["стена", "бочка", "", ""]
    assert page.value("option.keywords") == "вор, маг"


def test_a_secret_column_is_ticked(table, gm):
    table.write_roster("Имя;Игрок;Золото, монет\nБьорн;bjorn77;777\nКлава;klava;5\n")
    table.configure(ruleset="freeform")
    table.poll()
    assert "777" in table.status()["summary"]
    save(gm.open(SETTINGS), **{"secret_fields.ticked": "Золото, монет"})
    assert "777" not in table.status()["summary"]


def test_options_that_break_the_fight_are_mended(table, gm):
    table.everyone_passes()
    table.poll()
    table.configure(options={"grapple": "ask", "armor_loss": "never", "show_dice": True})
    page = gm.open(SETTINGS)
    assert "не подходит" in page.text("#options .banner")
    save(page)
    assert (table.poll()["failure"], in_force(table)) == (None, {"show_dice": True})


def test_an_approved_round_keeps_its_options(table, gm):
    table.configure(publish="manual")
    table.everyone_passes()
    table.poll()
    old = gm.open(SETTINGS)
    table.approve()
    assert "уже утверждены" in save(old, show_dice="1").alert
    assert gm.open(SETTINGS).text("#options button") == ""


def test_a_finished_fight_is_not_revived_and_a_correction_takes_options(table, gm):
    table.everyone_passes()
    table.poll()
    table.rule("finish")
    table.approve()
    assert ("Бой окончен" in gm.open(SETTINGS).text("#options"), gm.open(SETTINGS).text("#options button")) == (
        True,
        "",
    )
    gm.open(SETTINGS).press("Сохранить", "#timing", deadline="1 день")
    assert table.status()["state"] == "published"
    table.ok("reopen", "bridge")
    assert (save(gm.open(SETTINGS), show_dice="1").alert, in_force(table)) == ("", {"show_dice": True})

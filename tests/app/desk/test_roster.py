from tests.app.desk.visitor import ROSTER, ROUND
from tests.app.table import ROSTER as TABLE
from tests.app.table import fighter

INLINE = """
[[fights.bridge.fighters]]
name = "Бьорн"  # the jarl's son
side = "Север"
coolness = 8
forms = { gen = "Бьорна" }

[[fights.bridge.fighters]]
name = "Клава"
coolness = 7

[[fights.bridge.fighters]]
name = "Вася"
coolness = 9
"""


def cells(**columns):
    return {f"cell.{field}": values for field, values in columns.items()}


def test_an_unfilled_roster_shows_as_that_and_filling_it_brings_the_first_draft(table, gm):
    table.write_roster("Имя;Крутизна\nБьорн;\nКлава;\n")
    table.post("Бьорн", "Атакую Клаву", 9)
    table.run("poll")
    assert "не заполнен" in gm.open(ROUND).text()
    home = gm.open("/")
    assert "не удаётся" not in home.text()
    page = home.follow("Заполнить состав").press("Сохранить", **cells(coolness=["8+", "7"]))
    assert "атака → Клава" in page.steps("#fighters")
    assert table.status()["rulings"] == []


def test_a_bad_cell_is_pointed_at_and_nothing_is_written(table, gm):
    page = gm.open(ROSTER).press("Сохранить", **cells(coolness=["6", "много"]))
    assert page.alert.startswith("Ульф: Крутизна")
    assert (page.value("cell.coolness"), page.value("cell.coolness", ".faulty")) == ("6", "много")
    assert (table.folder / "bridge.csv").read_text(encoding="utf-8") == TABLE


def test_an_edit_in_mid_fight_becomes_rulings_and_the_gms_notes_are_kept(table, gm):
    noted = TABLE.replace("Броня\n", "Броня;Заметки\n").replace("+2;0\n", "+2;0;предатель\n")
    table.write_roster(noted)
    table.everyone_passes()
    table.poll()
    gm.open(ROSTER).press("Сохранить", remove="3", **cells(armor=["2"]))
    status = table.status()
    assert sorted(ruling["kind"] for ruling in status["rulings"]) == ["change", "leave"]
    assert fighter(status, "Бьорн")["armor"] == 2
    gm.open(ROSTER).press("Сохранить", **cells(armor=["3"]))
    assert [file.read_text(encoding="utf-8") for file in table.folder.glob("bridge.old*")] == [noted]


def test_a_roster_changed_meanwhile_is_not_overwritten_unasked(table, gm):
    page = gm.open(ROSTER)
    table.write_roster(TABLE + "Сигрун;Юг;;8;0;0\n")
    assert page.press("Сохранить").status == 409
    assert "Сигрун" in (table.folder / "bridge.csv").read_text(encoding="utf-8")


def test_a_pasted_spreadsheet_replaces_the_roster(table, gm):
    gm.open(ROSTER).press("Заменить", table="Имя\tКрутизна\tКоличество\nВолк\t8\t2\nЯн\t7\t\n")
    assert [one["name"] for one in table.status()["fighters"]] == ["Волк 1", "Волк 2", "Ян"]


def test_inline_tables_keep_their_comments(table, gm):
    table.configure(roster=None)
    table.file.write_text(table.file.read_text(encoding="utf-8") + INLINE, encoding="utf-8")
    assert gm.open(ROSTER).press("Сохранить", **cells(coolness=["8", "0"])).alert.startswith("Клава: Крутизна")
    typed = cells(name=["Бьорн", "Клава", "Вася", "300"], coolness=["6", "7", "9", "8+"])
    assert gm.open(ROSTER).press("Сохранить", remove="1", **typed).alert == ""
    assert "# the jarl's son" in table.file.read_text(encoding="utf-8")
    fighters = [(one["name"], one["coolness"], one["forms"]) for one in table.status()["fighters"]]
    assert fighters == [("Бьорн", 6, {"gen": "Бьорна"}), ("Вася", 9, {}), ("300", 8, {})]

import csv
import io
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from roundkeeper.config.load import load_config
from roundkeeper.config.roster import load_roster
from roundkeeper.config.table import read_table, write_table
from roundkeeper.config.times import next_run, parse_duration
from roundkeeper.demo.forum.board import Board, Throw
from roundkeeper.demo.forum.server import serve
from tests.app.table import ROSTER, run_in_process
from tests.standins.dm2 import Dm2, room_url

BERLIN = ZoneInfo("Europe/Berlin")


def roster(table):
    return load_roster(load_config(table.file), "bridge")


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("deadline =", "dedline =", ["fights.bridge", "dedline", "deadline"]),
        ('"48h"', "48", ["fights.bridge.deadline", "48h"]),
        ('"48h"', "«48h»", ["строка", "кавычк"]),
        ('"bridge.csv"', '"C:\\Users\\gm.csv"', ["строка", "косая черта"]),
        ('forum = "home"', 'forum = "hom"', ["fights.bridge.forum", "home"]),
        ('"skirmish"', '"skirmsh"', ["fights.bridge.ruleset", "skirmish"]),
        ('"dm3"', '"custom"', ["forums.home.profile."]),
        ('"dm3"', '"dm4"', ["forums.home.engine", "dm"]),
        ('publish = "forum"', 'publish = "auto"', ["fights.bridge.publish", "manual"]),
        ('publish = "forum"', 'options = { armor_los = "per_hit" }', ["fights.bridge.options", "armor_loss"]),
        ("[forums.home]", 'schedule = "* * *"\n[forums.home]', ["schedule", "cron"]),
        ("[forums.home]", 'timezone = "Moscow"\n[forums.home]', ["timezone", "Europe/Moscow"]),
        ('roster = "bridge.csv"', 'fighters = [{ name = "Ян" }]', ["fights.bridge.fighters[0].coolness"]),
    ],
)
def test_a_broken_config_gets_one_message_and_changes_nothing(table, old, new, told):
    table.file.write_text(table.file.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    run = table.run("poll")
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert all(part in run.err for part in [str(table.file), *told]), run.err
    assert not (table.folder / "roundkeeper.db").exists()


def test_a_password_in_place_of_its_variable_is_not_shown(table):
    table.forum["password_env"] = "my secret!"
    table.configure()
    run = table.run("poll")
    assert run.status == 2
    assert "my secret" not in run.err


def test_messages_follow_the_configs_language(table):
    table.settings = {"language": "en", "shedule": "", **table.settings}
    table.configure()
    assert "Did you mean “schedule”?" in table.run("status").err


def test_check_accepts_the_example_config_once_its_addresses_are_filled_in(tmp_path):
    board = Board()
    room = board.add_room()
    board.add_post(room, "Бьорн", "bjorn77", "Вперёд!", master_message="Атакую Клаву", rolls=[Throw([7])])
    example = (Path(__file__).parents[2] / "config.toml").read_text(encoding="utf-8")
    with serve(board, Dm2()) as url:
        filled = example.replace("https://dm.example/Session.aspx?module=1&room=2", room_url(url, board, room))
        filled = filled.replace("https://dm.example", url).replace('"WarDog"', f'"{board.login}"')
        (tmp_path / "config.toml").write_text(filled, encoding="utf-8")
        run = run_in_process("--config", tmp_path / "config.toml", "check")
    assert (run.status, run.err) == (0, "")
    assert "Атакую Клаву" in run.out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251", "koi8_r", "cp866", "mac_cyrillic"])
@pytest.mark.parametrize("separator", [";", ",", "\t"])
def test_a_roster_reads_the_same_however_it_was_saved(table, encoding, separator):
    clean = roster(table)
    saved = (
        "Бой на мосту, состав;;\n\n"
        + ROSTER.replace("Имя;", " ИМЯ ;").replace("Ульф;Север", " Ульф ;СЕВЕР")
        + ";;;\nИтого;;;32;5;2\n"
    )
    (table.folder / "bridge.csv").write_bytes(saved.replace(";", separator).replace("\n", "\r\n").encode(encoding))
    assert roster(table) == clean
    assert clean[0] == {"name": "Бьорн", "side": "Север", "player": "bjorn77", "coolness": 8, "weapon": 2}


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("7+", "семь", ["bridge.csv:3", "Крутизна", "семь"]),
        ("7+", "", ["bridge.csv:3", "Крутизна"]),
        ("Броня", "Бронь", ["Бронь", "броня"]),
        ("Вася;", "клава;", ["bridge.csv:5", "уже есть"]),
        ("9+;0;0", "9+;0;0;лишнее", ["строка 5", "лишнее"]),
        ("Ульф;", '"Ульф;', ["кавычка"]),
        ("Имя;", "Кто;", ["заголовк"]),
    ],
)
def test_a_broken_roster_names_its_place(table, old, new, told):
    table.write_roster(ROSTER.replace(old, new))
    run = table.run("poll")
    assert (run.status, run.err.count("\n")) == (2, 1)
    assert all(part in run.err for part in ["bridge.csv", *told]), run.err


def test_a_roster_in_two_encodings_at_once_is_refused(table):
    (table.folder / "bridge.csv").write_bytes(ROSTER.encode() + "Ян;Юг;;8;0;0\n".encode("cp1251"))
    assert "UTF-8" in table.run("poll").err


def test_a_row_with_a_count_is_numbered_fighters(table):
    table.write_roster("Name,Coolness,Count,# notes\nРейдер,9,3,злые\nВожак,7,,\n")
    assert [one["name"] for one in roster(table)] == ["Рейдер 1", "Рейдер 2", "Рейдер 3", "Вожак"]


def test_a_written_table_holds_no_formula_and_reads_back(table):
    text = write_table(["Имя", "Крутизна", "Оружие"], [['=cmd|"a";b', "8+", "+2"]])
    assert "\n=" not in text.replace('"', "")
    table.write_roster(text)
    assert roster(table) == [{"name": '=cmd|"a";b', "coolness": 8, "weapon": 2}]


@pytest.mark.parametrize(
    ("text", "hours"),
    {
        "48h": 48,
        "1d 12h": 36,
        "2 дня": 48,
        "90m": 1.5,
        "полчаса": 0.5,
        "неделю": 168,
        "двое суток": 48,
        "Полтора дня": 36,
        "3 дн.": 72,
        "один день двенадцать ч.": 36,
        "два три часа": None,
        "двадцать два часа": None,
        "48": None,
        "2 months": None,
    }.items(),
)
def test_durations(text, hours):
    assert parse_duration(text) == (hours and timedelta(hours=hours))


@pytest.mark.parametrize(
    ("schedule", "after", "expected"),
    [
        ("0 9 * * 0", "2026-12-01T00:00", "2026-12-06T09:00+01:00"),
        ("0 9 * * 7", "2026-12-01T00:00", "2026-12-06T09:00+01:00"),
        ("0 9 * * 1-5", "2026-12-05T00:00", "2026-12-07T09:00+01:00"),
        ("0 9 13 * fri", "2026-12-01T00:00", "2026-12-04T09:00+01:00"),
        # The hour repeats that night, and the run does not.
        ("30 2 * * *", "2026-10-25T02:31", "2026-10-26T02:30+01:00"),
        ("30 2 * * *", "2026-03-29T00:00", "2026-03-29T03:00+02:00"),
    ],
)
def test_a_schedule_means_what_it_means_to_cron(schedule, after, expected):
    assert next_run(schedule, datetime.fromisoformat(after).replace(tzinfo=BERLIN)) == datetime.fromisoformat(expected)


def test_a_missing_folder_of_templates_is_not_passed_over(table):
    table.configure(templates="my-tempaltes")
    for command in (["poll"], ["draft", "bridge"]):
        run = table.run(*command)
        assert (run.status, "my-tempaltes: такой папки" in run.err) == (2, True)


def test_a_blank_cell_is_one_to_fill_in(table):
    table.write_roster(ROSTER.replace("7+", ""))
    assert "bridge.csv:3: Крутизна (coolness): это поле нужно заполнить." in table.run("check").err


@pytest.mark.parametrize("lead", ["", " ", "\t", "\r", "\n", "\xa0 ", "\u200b", "\ufeff\t", "\u200d", "\u3164", "'"])
@pytest.mark.parametrize("formula", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "＝1"])
def test_a_formula_is_guarded_behind_anything_invisible_and_reads_back(lead, formula):
    text = write_table(["name", "side"], [[lead + formula, "Юг"]])
    _, (cell, _) = csv.reader(io.StringIO(text, newline=""), delimiter=";")
    assert cell == "'" + lead.replace("\r", "\n") + formula
    (row,) = read_table(text, {"name": (), "side": ()})
    assert row.cells["name"] == (lead if lead in ("\u200d", "\u3164", "'") else "") + formula


@pytest.mark.parametrize("schedule", ["30 3 * * *", "0 0 * * *", "45 1,2,23 * * *", "*/20 * * * *", "15 */2 * * *"])
@pytest.mark.parametrize(
    ("zone", "changes"),
    [
        ("Europe/Helsinki", ["2026-03-29T01:00", "2026-10-25T01:00"]),
        ("America/Santiago", ["2026-04-05T03:00", "2026-09-06T04:00"]),
        ("America/Havana", ["2026-03-08T05:00", "2026-11-01T05:00"]),
        ("Australia/Lord_Howe", ["2026-04-04T15:00", "2026-10-03T15:30"]),
        ("Antarctica/Troll", ["2026-03-29T01:00", "2026-10-25T01:00"]),
        ("Pacific/Apia", ["2011-12-30T10:00"]),
    ],
)
def test_the_next_run_is_ahead_whenever_the_clocks_change(schedule, zone, changes):
    for change in changes:
        for minutes in range(-180, 180, 5):
            now = datetime.fromisoformat(change).replace(tzinfo=UTC) + timedelta(minutes=minutes)
            ahead = next_run(schedule, now.astimezone(ZoneInfo(zone))).astimezone(UTC) - now
            assert timedelta(0) < ahead <= timedelta(hours=26), now

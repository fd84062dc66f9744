"""Where the reason for mending a declaration goes."""

import re

import pytest

from roundkeeper.demo.forum.board import Board
from roundkeeper.demo.forum.rendering import render
from roundkeeper.demo.forum.server import serve
from roundkeeper_scraper.private_text import private_text
from roundkeeper_scraper.protocol import Site
from tests.app.table import Table, codes
from tests.standins.dm2 import dm2, room_url


def read_by(character, bbcode):
    """The post as dm.am shows it to this character's player."""
    return render(bbcode, lambda names, content: content * (character in map(str.strip, names.split(","))))


def remind(table):
    table.configure(reminders="24h")
    table.clock.advance(hours=25)
    table.poll()
    (reminder,) = table.summaries()
    return reminder


def test_the_open_text_tells_the_silent_from_the_mending_and_gives_no_reason(table):
    table.post("Бьорн", "Бью жирного", 7)
    table.post("Ульф", "Атакую Клаву")
    assert remind(table).splitlines()[1:3] == [
        "Жду заявок от Клавы и Васи.",
        "Бьорн и Ульф, ваши посты есть, но заявки нужно поправить или дополнить. Подробности — лично.",
    ]
    assert not re.search("жирн|брос|private", table.summaries()[0], re.IGNORECASE)


@pytest.mark.parametrize("engine", ["dm3", "dm2"])
def test_on_dm_am_each_reads_only_their_own_reason(table, tmp_path, clock, engine):
    with serve(board := Board(clock, login="WarDog"), dm2) as url:
        if engine == "dm2":
            table = Table(tmp_path, board, url, engine=engine)
            table.configure(game=None, rooms=[room_url(url, board, table.room)])
        table.configure(private_notes=True)
        table.post("Бьорн", "Бью жирного", 7)
        table.post("Ульф", "Атакую Клаву")
        before = codes(table.poll())
        reminder = remind(table)
        seen = {name: re.findall("жирного|1d10", read_by(name, reminder)) for name in ("Бьорн", "Ульф", "Клава")}
        assert seen == {"Бьорн": ["жирного"], "Ульф": ["1d10"], "Клава": []}
        assert (codes(table.poll()), table.status()["announcements"]) == (before, [])


def test_a_reason_that_is_cut_into_parts_stays_private_in_each(table):
    table.forum["profile"] = {"longest_post": 120}
    table.configure(private_notes=True, reminders="24h")
    table.post("Бьорн", "Бью жирного", 7)
    table.clock.advance(hours=25)
    table.poll()
    assert sum("[private" in part for part in table.summaries()) > 1
    assert not re.search("жирного|Перебрасывать|private", read_by("Клава", "".join(table.summaries())))


def test_a_reason_is_not_on_standard_error(table):
    table.configure(private_notes=True)
    table.post("Бьорн", "Бью жирного", 7)
    table.poll()
    asked = table.run("announce", "bridge", "reminder")
    table.post("Ульф", "Бью тощего", 7)
    changed = table.run("announce", "bridge", "reminder", "--yes")
    assert "Бьорн" in asked.err and "Ульф" in changed.err
    assert not re.search("жирн|тощ", asked.err + changed.err)


def test_a_character_that_two_accounts_post_under_gets_no_private_text(table):
    table.configure(private_notes=True)
    table.board.add_post(table.room, "Бьорн", "stranger", "Привет.")
    table.post("Бьорн", "Бью жирного", 7)
    assert "private" not in remind(table)


@pytest.mark.parametrize("name", ["Ян, Клава", 'Ян"]', "Ян]", "[b]Ян", "Ян\nКлава", "Ян;Клава", "Ян\u200b", " ", ""])
def test_a_name_cannot_widen_or_end_the_tag(name):
    assert private_text(Site("dm3"), name, "тайна") is None


@pytest.mark.parametrize("words", ["[/private]тайна", "[/pri\u202evate]тайна", "[/noparse][/PRIVATE]\nтайна"])
def test_a_players_words_cannot_end_the_tag(words):
    block = private_text(Site("dm3"), "Жанна д'Арк", words)
    assert (read_by("Клава", block), "тайна" in read_by("Жанна д'Арк", block)) == ("", True)


def test_no_other_forum_is_trusted_with_private_text():
    assert private_text(Site("phpbb"), "Ян", "тайна") is None

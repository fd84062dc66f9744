"""Reminders on an ordinary forum, with a private thread, which merges an author's posts with no separator."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from tests.app import test_merging
from tests.app.table import accepted, codes

forum, table = test_merging.forum, test_merging.table


def remind(table):
    table.configure(reminders="24h")
    table.clock.advance(hours=25)
    return table.poll()


def empty_private_room(table, forum):
    """Of its first post, which is a stranger's."""
    forum.posts(forum.private).clear()
    (table.folder / "roundkeeper.db").unlink()


def own_posts(forum, board):
    return "\n".join(post.text for post in forum.posts(board) if post.player == "WarDog")


def test_a_reason_goes_once_to_a_room_in_which_only_that_player_has_written(table, forum):
    empty_private_room(table, forum)
    forum.declare("Бьорн", "Бью жирного")
    table.configure(private_notes=True)
    before = codes(table.poll())
    assert codes(remind(table)) == before
    table.clock.advance(hours=1)
    assert table.poll()["announcements"] == []
    assert [own_posts(forum, board).count("жирного") for board in (forum.private, forum.room)] == [1, 0]


@pytest.mark.parametrize("is_shared", [True, False])
def test_none_goes_to_a_shared_room_or_without_the_gms_leave(table, forum, is_shared):
    empty_private_room(table, forum)
    forum.declare("Бьорн", "Бью жирного")
    if is_shared:
        forum.all_pass("Ульф")
        table.configure(private_notes=True)
    remind(table)
    assert own_posts(forum, forum.private) == ""
    assert "нужно поправить" in own_posts(forum, forum.room)


def test_a_note_that_waits_for_a_room_which_is_then_removed_is_not_called_published(table, forum):
    empty_private_room(table, forum)
    forum.declare("Бьорн", "Бью жирного")
    table.configure(private_notes=True, reminders="24h")
    table.clock.advance(hours=25)
    forum.engine.flood = True
    assert table.run("poll").status == 1
    forum.engine.flood = False
    table.configure(private_rooms=None)
    table.clock.advance(minutes=10)
    assert table.poll()["announcements"] == []
    with closing(sqlite3.connect(table.folder / "roundkeeper.db")) as db:
        assert db.execute("SELECT state FROM approvals WHERE private").fetchall() == [("dropped",)]
    assert "жирного" not in own_posts(forum, forum.private) + own_posts(forum, forum.room)


def test_a_players_words_in_a_note_are_not_taken_for_a_summary(table, forum):
    empty_private_room(table, forum)
    forum.declare("Бьорн", "Колдую RK7-0123456789")
    table.configure(private_notes=True)
    before = table.poll()
    after = remind(table)
    assert "0123456789" in own_posts(forum, forum.private)
    assert (codes(after), accepted(after)) == (codes(before), accepted(before))


def test_one_merged_between_two_summaries_ends_no_round(table, forum):
    forum.merges = True
    forum.all_pass()
    assert table.poll()["round"] == 2
    forum.all_pass("Бьорн", "Ульф")
    status = remind(table)
    assert (status["round"], codes(status), status["waiting_for"]) == (2, [], ["Клава", "Вася"])
    forum.all_pass("Клава", "Вася")
    status = table.poll()
    assert (status["round"], codes(status), own_posts(forum, forum.room).count("RK")) == (3, [], 3)


def test_one_merged_into_the_gms_order_changes_no_order(table, forum):
    forum.merges, forum.engine.skin = True, replace(forum.engine.skin, hide='<div class="secret">{}</div>')
    table.forum["profile"]["hide"] = "div.secret"
    table.configure()
    table.rule("absent", "Вася")
    forum.write(forum.room, "Ульф", "Ждём.")
    forum.write(forum.room, "WarDog", "[private]Сообщение мастеру: Вася: бью Бьорна[/private]")
    before = table.poll()
    after = remind(table)
    assert ("Вася", "attack", "Бьорн") in accepted(before)
    assert (codes(after), accepted(after), after["announcements"]) == (codes(before), accepted(before), [])
    assert after["draft_id"] == before["draft_id"]

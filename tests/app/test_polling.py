import copy
from itertools import pairwise

import pytest

from roundkeeper.demo.forum.board import Throw
from roundkeeper.store.locks import fight_lock
from tests.app.table import accepted, codes, fighter, finding
from tests.standins import faults


def sign_ins(table):
    return sum(path.endswith("/login") for _, path in table.board.requests)


def test_a_round_collects_until_nobody_is_awaited(table):
    table.post("Бьорн", "Атакую Клаву", 9)
    status = table.poll()
    assert (status["round"], status["state"], status["waiting_for"]) == (1, "collecting", ["Ульф", "Клава", "Вася"])
    assert fighter(status, "Клава")["out"]
    table.everyone_passes("Бьорн")
    assert table.poll()["state"] == "ready"


def test_status_catches_up_with_a_poll_that_died_before_its_draft_unless_one_is_running(table, monkeypatch):
    table.poll()
    table.post("Бьорн", "Атакую Клаву", 9)
    with monkeypatch.context() as dying:
        dying.setattr("roundkeeper.fights.drafting.compose", lambda *_: 1 / 0)
        assert table.run("poll").status == 1
        assert accepted(table.status()) == []
    with fight_lock(table.folder / "roundkeeper.db", "bridge"):
        assert accepted(table.status()) == []
    assert accepted(table.status()) == [("Бьорн", "attack", "Клава")]


def test_the_deadline_makes_a_round_ready_and_a_later_post_still_counts(table):
    before = table.poll()
    table.clock.advance(hours=48)
    after = table.status()
    assert (after["state"], after["draft_id"]) == ("ready", before["draft_id"])
    table.post("Бьорн", "Атакую Клаву", 9)
    status = table.poll()
    assert finding(status, "late_post")["actor"] == "Бьорн"
    assert fighter(status, "Клава")["out"]


def test_posts_before_the_start_do_not_count(table):
    table.post("Бьорн", "Атакую Клаву", 9)
    table.clock.advance(hours=1)
    table.configure(start=table.clock())
    assert accepted(table.poll()) == []


def test_the_start_may_be_a_post_and_may_be_moved_in_the_first_round(table):
    first = table.post("Бьорн", "Пропускаю ход")
    second = table.post("Ульф", "Пропускаю ход")
    table.configure(start=f"{table.url}/rooms/{table.room}#{second}")
    assert accepted(table.poll()) == [("Ульф", "pass", None)]
    table.configure(start=first)
    assert len(accepted(table.poll())) == 2


def test_a_start_post_that_is_not_there_is_bad_input(table):
    table.configure(start="no-such-post")
    run = table.run("poll")
    assert run.status == 2
    assert "fights.bridge.start" in run.err


def test_an_edit_after_the_roll_is_shown_and_the_first_version_stands(table):
    post = table.post("Бьорн", "Атакую Клаву", 6)
    table.poll()
    table.board.edit(post, master_message="Атакую Васю")
    status = table.poll()
    assert codes(status) == ["changed_after_roll"]
    assert accepted(status) == [("Бьорн", "attack", "Клава")]


def test_deleting_a_post_does_not_undo_its_roll(table):
    post = table.post("Бьорн", "Атакую Клаву", 1)
    table.poll()
    table.board.delete(post)
    table.post("Бьорн", "Атакую Клаву", 9)
    status = table.poll()
    assert "post_deleted" in codes(status)
    assert not fighter(status, "Клава")["out"]


def test_the_discussion_is_checked(table):
    table.clock.advance(minutes=1)
    table.board.add_comment("abcde", "ulf", "Давайте в этом раунде все бьём Клаву, а Бьорн пусть мне поможет.")
    assert [one["actor"] for one in table.poll()["findings"]] == ["Ульф"]


def test_a_lost_session_is_renewed_and_the_guest_view_is_never_stored(table):
    table.post("Бьорн", "Атакую Клаву", 9)
    before = table.poll()
    table.board.end_sessions()
    assert table.poll()["draft_id"] == before["draft_id"]
    assert sign_ins(table) == 2
    assert table.json("export", "bridge")["posts"][0]["versions"] == []


def test_a_dead_cookie_is_an_error_even_when_nothing_is_new(table, monkeypatch):
    monkeypatch.setenv("DM_COOKIE", table.board.open_session())
    del table.forum["login"], table.forum["password_env"]
    table.forum["cookie_env"] = "DM_COOKIE"
    table.configure()
    table.poll()
    table.board.end_sessions()
    assert table.run("poll").status == 1
    assert table.status()["failure"]


def test_a_wrong_password_is_tried_once_until_it_changes(table, monkeypatch):
    monkeypatch.setenv("DM_PASSWORD", "wrong-password")
    runs = [table.run("poll") for _ in range(4)]
    assert [run.status for run in runs] == [1] * 4
    assert "wrong-password" not in "".join(run.err for run in runs)
    assert sign_ins(table) == 1
    assert table.run("check").status == 1
    assert sign_ins(table) == 2
    monkeypatch.setenv("DM_PASSWORD", table.board.password)
    assert table.poll()["failure"] is None


def test_an_unset_password_names_its_variable(table, monkeypatch):
    monkeypatch.delenv("DM_PASSWORD")
    run = table.run("poll")
    assert run.status == 2
    assert "DM_PASSWORD" in run.err


@pytest.mark.parametrize("trouble", [faults.status(500), faults.status(200), faults.cut, faults.hang_up])
def test_a_failed_read_changes_nothing_and_status_still_works(table, fault, trouble):
    table.post("Бьорн", "Атакую Клаву", 9)
    before = table.poll()
    table.post("Ульф", "Пропускаю ход")
    fault.set(trouble, lambda request: request.path.endswith("/comments"))
    run = table.run("poll")
    assert (run.status, run.err.count("\n")) == (1, 1)
    after = table.status()
    assert after["failure"]
    assert after["draft_id"] == before["draft_id"]


def test_a_page_that_is_not_understood_is_saved_without_credentials(table, fault):
    table.poll()
    fault.set(faults.status(200))
    message = table.run("poll").err
    (saved,) = table.folder.glob("*.html")
    assert str(saved) in message
    assert "Error 200" in saved.read_text(encoding="utf-8")


def test_retry_after_is_honoured_across_runs(table, fault):
    table.poll()
    fault.set(faults.status(429, {"Retry-After": "600"}))
    assert table.run("poll").status == 1
    fault.set(faults.behave)
    table.board.requests.clear()
    assert table.run("poll").status == 1
    assert table.board.requests == []
    table.clock.advance(minutes=11)
    table.poll()


def test_a_long_outage_is_tried_less_and_less_but_at_least_hourly(table, fault):
    table.poll()
    fault.set(faults.status(500))
    tried = []
    for minute in range(0, 600, 10):
        table.board.requests.clear()
        table.run("poll")
        tried += [minute] if table.board.requests else []
        table.clock.advance(minutes=10)
    gaps = [later - earlier for earlier, later in pairwise(tried)]
    assert gaps == sorted(gaps)
    assert (gaps[0], gaps[-1]) == (10, 60)


def test_one_fights_failure_stops_no_other(table):
    table.settings["fights"] = {
        "lost": table.fight | {"rooms": ["99999999-9999-4999-8999-999999999999"]},
        "broken": table.fight | {"roster": "missing.csv"},
        "bridge": table.fight,
    }
    table.configure()
    table.post("Бьорн", "Пропускаю ход")
    run = table.run("poll")
    assert run.status == 2
    assert [line.split(":")[0] for line in run.err.splitlines()] == ["lost", "broken"]
    assert accepted(table.status()) == [("Бьорн", "pass", None)]


def test_an_idle_poll_asks_once_for_each_thread_and_once_for_the_session(table, monkeypatch):
    for number in range(3):
        table.settings["fights"][f"other{number}"] = copy.deepcopy(table.fight) | {"rooms": [table.board.add_room()]}
    table.configure()
    table.post("Бьорн", "Атакую Клаву", 9)
    table.poll()
    table.board.requests.clear()
    monkeypatch.setattr("roundkeeper.fights.drafting.resolve", lambda file: pytest.fail("resolved again"))
    table.poll()
    assert len(table.board.requests) == 4 * 2 + 1


def test_a_roll_appended_to_a_closed_round_is_shown_and_counts_nowhere(table):
    post = table.post("Бьорн", "Атакую Клаву", 1)
    table.everyone_passes("Бьорн")
    table.approve()
    table.board.add_roll(post, Throw([10], "по Васе"))
    status = table.poll()
    assert (status["round"], codes(status), accepted(status)) == (2, ["roll_after_close"], [])


def test_check_shows_the_last_posts_as_understood_and_stores_none(table):
    table.post("Бьорн", "Рублю Клаву", 9, text="Бьорн шагнул вперёд.\x1b[2J")
    out = table.ok("check")
    assert "Рублю Клаву" in out
    assert "→" in out
    assert "\x1b" not in out
    assert accepted(table.status()) == []

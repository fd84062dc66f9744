"""The fight begins on 1 December at 12:00 in Moscow, and its first round ends two days later."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from roundkeeper.config.load import load_config
from roundkeeper.worker.sweep import sweep
from tests.app.phones import listening
from tests.app.table import codes
from tests.app.test_publishing import is_reply
from tests.standins import faults


@pytest.fixture(autouse=True)
def _turned_on(table):
    table.configure(reminders=["24h", "2h"])


def go_to(table, day, hour, minute=1):
    moment = datetime(2026, 12, day, hour, minute, tzinfo=ZoneInfo("Europe/Moscow"))
    table.clock.advance(seconds=(moment - table.clock()).total_seconds())


def reminders(table):
    return [text for text in table.summaries() if "напоминание" in text]


def poll_at(table, *when, status=0):
    """Returns how many reminders the room then has."""
    go_to(table, *when)
    run = table.run("poll")
    assert run.status == status, run.err
    return len(reminders(table))


def test_none_goes_unless_it_is_turned_on_and_the_forum_takes_posts(table):
    table.configure(reminders=None)
    assert poll_at(table, 2, 12) == 0
    table.configure(reminders="24h", publish="manual")
    assert poll_at(table, 2, 13) == 0
    table.configure(publish="forum", deadline=None)
    assert poll_at(table, 2, 14) == 0
    table.configure(deadline="48h")
    assert poll_at(table, 2, 15) == 1


def test_each_goes_once_at_its_time_and_ends_nothing(table):
    table.everyone_passes("Клава")
    times = [(2, 11, 50), (2, 12), (2, 12, 10), (3, 9), (3, 10), (3, 11), (3, 13)]
    assert [poll_at(table, *one) for one in times] == [0, 1, 1, 1, 2, 2, 2]
    first, second = reminders(table)
    assert first != second, "dm.am refuses a text that it has had"
    assert first.splitlines()[1:3] == ["Жду заявку от Клавы.", "Срок: 03.12.2026 12:00."]
    assert (table.status()["round"], codes(table.status())) == (1, [])


def test_the_next_round_has_its_own_and_none_for_a_time_before_it_began(table):
    assert poll_at(table, 2, 12) == 1
    table.configure(deadline="20h")
    table.approve("--force")
    assert [poll_at(table, *one) for one in [(2, 12, 30), (2, 21), (2, 21, 31), (3, 6, 30)]] == [1, 1, 2, 2]
    assert "Раунд 2" in reminders(table)[1]


def test_after_downtime_one_post_waits_for_the_morning(table):
    table.configure(reminders=["40h", "24h", "20h"])
    assert [poll_at(table, *one) for one in [(2, 23), (3, 8, 59), (3, 9), (3, 9, 40)]] == [0, 0, 1, 1]


def test_overlapping_polls_post_one(table):
    table.poll()
    go_to(table, 2, 12)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: sweep(load_config(table.file), ["bridge"]), range(3)))
    assert len(reminders(table)) == 1


def test_a_moved_deadline_is_counted_from_and_undoing_it_repeats_nothing(table):
    assert poll_at(table, 2, 12) == 1
    table.rule("deadline", "+6h")
    assert [poll_at(table, 2, 13), poll_at(table, 2, 18)] == [1, 2]
    assert "03.12.2026 18:00" in reminders(table)[1]
    table.rule("undo")
    assert [poll_at(table, 2, 19), poll_at(table, 3, 10)] == [2, 3]


def test_a_database_restored_from_before_a_reminder_does_not_repeat_it(table):
    table.poll()
    backup = (database := table.folder / "roundkeeper.db").read_bytes()
    assert poll_at(table, 2, 12) == 1
    database.write_bytes(backup)
    assert [poll_at(table, 2, 13), poll_at(table, 3, 10)] == [1, 2]


def test_a_clock_that_is_set_back_repeats_nothing(table):
    assert [poll_at(table, 2, 12), poll_at(table, 2, 10), poll_at(table, 2, 12, 5)] == [1, 1, 1]


def test_with_nobody_awaited_the_time_is_not_spent(table):
    table.everyone_passes("Клава")
    table.poll()
    table.rule("absent", "Клава")
    assert poll_at(table, 2, 12) == 0
    table.rule("undo")
    assert poll_at(table, 2, 13) == 1


def test_a_failed_send_waits_for_the_morning_is_told_once_and_fails_no_poll(table, fault, monkeypatch):
    with listening(table, monkeypatch) as (phone, _):
        fault.set(faults.status(403), is_reply)
        assert [poll_at(table, 2, 20, status=1), poll_at(table, 2, 21, status=1)] == [0, 0]
        assert table.status()["failure"] is None
        fault.set(faults.behave)
        assert [poll_at(table, *one) for one in [(2, 22), (3, 8, 59), (3, 9), (3, 9, 10)]] == [0, 0, 1, 1]
        assert sum("отправить не удалось" in message for message in phone.take()) == 1


def test_a_retry_that_comes_at_the_next_time_stands_for_both(table, fault):
    fault.set(faults.status(403), is_reply)
    poll_at(table, 2, 12, status=1)
    fault.set(faults.behave)
    assert [poll_at(table, 3, 10), poll_at(table, 3, 10, 11)] == [1, 1]


def test_a_retry_leaves_out_one_who_has_posted_since(table, fault):
    fault.set(faults.status(500), is_reply)
    poll_at(table, 2, 12, status=1)
    fault.set(faults.behave)
    table.everyone_passes("Клава")
    assert poll_at(table, 2, 13) == 1
    assert "Жду заявку от Клавы." in reminders(table)[0]


def test_a_post_that_comes_after_the_poll_has_read_is_seen_before_the_send(table, fault):
    table.everyone_passes("Клава")
    table.poll()

    def post_after(request, answer):
        reply = answer(request)
        fault.set(faults.behave)
        table.post("Клава", "Пропускаю ход")
        return reply

    fault.set(post_after, lambda request: request.path.endswith("/posts"))
    assert (poll_at(table, 2, 12), table.status()["state"]) == (0, "ready")


def test_a_lost_reply_sends_no_second(table, fault):
    fault.set(faults.lose_reply, is_reply)
    go_to(table, 2, 12)
    table.run("poll")
    fault.set(faults.behave)
    table.post("Вася", "Пропускаю ход")
    assert poll_at(table, 2, 13) == 1


def test_one_that_the_forum_took_and_never_showed_is_not_sent_again(table, fault):
    def swallow(request, answer):
        reply = answer(request)
        table.board.delete(table.board.posts(table.room)[-1].id)
        return reply

    fault.set(swallow, is_reply)
    poll_at(table, 2, 12, status=1)
    fault.set(faults.behave)
    assert [poll_at(table, 2, 13), poll_at(table, 2, 14), poll_at(table, 3, 10)] == [0, 0, 1]


def test_none_goes_while_the_forum_cannot_be_read(table, fault):
    table.poll()
    fault.set(faults.status(500), lambda request: request.method == "GET")
    assert poll_at(table, 2, 12, status=1) == 0


@pytest.mark.parametrize("hour", [12, 23])
def test_one_that_waits_holds_up_no_summary(table, fault, hour):
    fault.set(faults.hang_up, is_reply)
    poll_at(table, 2, 12, status=1)
    fault.set(faults.behave)
    go_to(table, 2, hour)
    table.ok("approve", "bridge", "--yes", "--force", "--draft", table.status()["draft_id"])
    assert (table.poll()["round"], len(table.summaries()), reminders(table)) == (2, 1, [])


def test_a_withdrawn_one_does_not_come_back(table, fault):
    fault.set(faults.status(403), is_reply)
    poll_at(table, 2, 12, status=1)
    fault.set(faults.behave)
    table.ok("approve", "bridge", "--cancel")
    assert [poll_at(table, 2, 13), poll_at(table, 3, 10)] == [0, 1]


def test_one_by_hand_goes_at_night_with_the_same_words_and_replaces_one_that_waits(table, fault):
    fault.set(faults.status(403), is_reply)
    poll_at(table, 2, 12, status=1)
    fault.set(faults.behave)
    go_to(table, 2, 23)
    table.ok("announce", "bridge", "reminder", "--yes")
    assert [poll_at(table, 3, 9), poll_at(table, 3, 10)] == [1, 2]
    assert len({text.rpartition("RK")[0] for text in reminders(table)}) == 1


def test_none_goes_during_a_correction_or_while_the_round_may_be_over(table):
    table.approve("--force")
    table.ok("reopen", "bridge")
    assert poll_at(table, 2, 13) == 0
    table.ok("reopen", "bridge", "--cancel")
    table.gm_post(table.status()["summary"])
    assert (poll_at(table, 2, 14), codes(table.status())) == (0, ["maybe_closed"])


def test_a_broken_template_stops_no_poll(table):
    (table.folder / "own").mkdir()
    (table.folder / "own" / "reminder.j2").write_text("{{ awaited[7].x }}", encoding="utf-8")
    table.configure(templates="own")
    table.post("Вася", "Пропускаю ход")
    assert poll_at(table, 2, 12, status=2) == 0
    assert (table.status()["failure"], len(table.status()["waiting_for"])) == (None, 3)


@pytest.mark.parametrize(
    "wrong", [{"reminders": ["0m"]}, {"reminders": ["скоро"]}, {"quiet_hours": "9-9"}, {"missed_limit": 0}]
)
def test_a_bad_setting_is_refused_by_name(table, wrong):
    table.configure(**wrong)
    run = table.run("poll")
    assert (run.status, next(iter(wrong)) in run.err) == (2, True)

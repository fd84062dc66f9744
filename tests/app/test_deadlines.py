"""Moving a deadline, and what the call for rolls says of it."""

import pytest

from tests.app.test_publishing import is_reply
from tests.standins import faults


@pytest.mark.parametrize(
    ("hours_gone", "when", "deadline"),
    [
        (0, "+24h", "2026-12-04T12:00:07"),
        (0, "+ 1 день", "2026-12-04T12:00:07"),
        (0, "24h", "2026-12-02T12:00:07"),
        (96, "+24h", "2026-12-06T12:00:07"),
        (0, "01.12.2026", "2026-12-01T23:59:59"),
        (0, "2026-12-02", "2026-12-02T23:59:59"),
        (0, "02.12.2026 00:00", "2026-12-02T00:00:00"),
        (0, "01.12.2026 12:00", "2026-12-01T12:00:00"),
    ],
)
def test_a_deadline_is_what_the_gm_meant(table, hours_gone, when, deadline):
    table.poll()
    table.clock.advance(hours=hours_gone)
    assert table.rule("deadline", when)["deadline"] == deadline + "+03:00"


@pytest.mark.parametrize("when", ["30.11.2026", "01.12.2026 11:59", "01.01.2020"])
def test_a_deadline_in_the_past_is_refused(table, when):
    before = table.poll()
    run = table.run("rule", "bridge", "deadline", when)
    assert (run.status, "уже прошло" in run.err, table.status()) == (2, True, before)


def test_a_correction_takes_no_deadline(table):
    table.approve("--force")
    table.ok("reopen", "bridge")
    assert table.run("rule", "bridge", "deadline", "+1h").status == 1


def test_the_call_tells_the_time_left(table):
    def call():
        return table.json("announce", "bridge", "call", "--yes")["text"]

    table.configure(publish="manual")
    table.poll()
    table.clock.advance(hours=10, minutes=5)
    assert "Срок — 38 часов, до 03.12.2026 12:00." in call()
    table.rule("deadline", "+24h")
    assert "Срок — 62 часа, до 04.12.2026 12:00." in call()
    table.clock.advance(days=3)
    assert "Срок" not in call()


@pytest.mark.parametrize(("is_moved", "sent"), [(False, 1), (True, 0)])
def test_a_call_that_could_not_go_is_dropped_only_if_its_deadline_has_moved(table, fault, is_moved, sent):
    table.poll()
    fault.set(faults.status(403), is_reply)
    assert table.run("announce", "bridge", "call", "--yes").status == 1
    fault.set(faults.behave)
    table.clock.advance(hours=2)
    if is_moved:
        table.rule("deadline", "+1d")
    assert (table.poll()["announcements"], len(table.summaries())) == ([], sent)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("завтра в 21:00", "12-02T21:00"),
        ("До пятницы", "12-04T23:59"),
        ("до понедельника 9 вечера", "12-07T21:00"),
        ("10:00", "12-02T10:00"),
        ("5 января", "01-05T23:59"),
        ("через два дня", "12-03T12:00"),
    ],
)
def test_a_deadline_in_words_is_the_next_such_time(table, typed, meant):
    table.poll()
    assert table.rule("deadline", typed)["deadline"][5:16] == meant


@pytest.mark.parametrize("typed", ["вчера в 21:00", "27 ноября"])
def test_words_for_a_past_time_are_refused(table, typed):
    table.poll()
    assert "уже прошло" in table.run("rule", "bridge", "deadline", typed).err

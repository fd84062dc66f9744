import random
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from roundkeeper.config.times import parse_hours
from roundkeeper.rounds.reminders import Night, coming, times_of

BERLIN = ZoneInfo("Europe/Berlin")
NIGHT = Night(time(22), time(9), BERLIN)


def at(text):
    return datetime.strptime(f"2026-{text}", "%Y-%m-%d %H:%M").replace(tzinfo=BERLIN).astimezone(UTC)


def goes(hours, deadline, now="01-01 12:00", since=None, night=NIGHT):
    times = times_of([timedelta(hours=one) for one in hours], at(deadline), night)
    found = coming(times, at(deadline), night, since and at(since), at(now))
    return [f"{one.goes.astimezone(BERLIN):%m-%d %H:%M}" for one in found]


@pytest.mark.parametrize(
    ("hours", "deadline", "expected"),
    [
        ([24, 3], "06-10 18:00", ["06-09 18:00", "06-10 15:00"]),
        ([6], "06-10 12:00", ["06-10 09:00"]),
        ([8, 6, 3], "06-10 12:00", ["06-10 09:00"]),
        ([6], "06-10 09:30", ["06-09 21:30"]),
        ([3, 1], "06-10 02:00", ["06-09 21:30"]),
        ([2.1], "06-10 00:00", ["06-09 21:30"]),
        ([14.25], "06-10 12:00", ["06-09 21:45"]),
        ([0.25], "06-10 22:00", ["06-10 21:45"]),
        ([0.5], "06-10 09:45", ["06-10 09:15"]),
        ([3 / 60, 2 / 60, 1 / 60], "06-10 12:00", ["06-10 11:57", "06-10 11:58", "06-10 11:59"]),
        # The clocks go forward on 29 March, and back on 25 October.
        ([24, 6], "03-29 12:00", ["03-28 11:00", "03-29 09:00"]),
        ([24, 6], "10-25 12:00", ["10-24 13:00", "10-25 09:00"]),
    ],
)
def test_times_are_moved_out_of_the_night(hours, deadline, expected):
    assert goes(hours, deadline) == expected


def test_overdue_times_make_one_post_by_day_and_before_the_deadline():
    assert goes([24, 8, 3], "06-10 18:00", now="06-10 11:00") == ["06-10 11:00", "06-10 15:00"]
    assert goes([24], "06-10 18:00", now="06-09 23:00") == ["06-10 09:00"]
    assert goes([24], "06-10 08:00", now="06-09 23:00") == []
    assert goes([24], "06-10 18:00", now="06-10 18:00") == []


def test_a_time_before_the_last_reminder_or_just_after_it_is_spent():
    assert goes([24, 3], "06-10 18:00", now="06-09 17:50", since="06-09 17:45") == ["06-10 15:00"]


def test_a_morning_that_the_clocks_skip_comes_when_they_have_moved():
    assert goes([11], "03-29 12:00", night=Night(time(22), time(2, 30), BERLIN)) == ["03-29 03:30"]


@pytest.mark.parametrize("seed", range(4))
def test_whatever_the_polls_no_reminder_is_at_night_late_or_one_too_many(seed):
    rng = random.Random(seed)
    for _ in range(150):
        zone = ZoneInfo(rng.choice(["Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "Europe/Moscow"]))
        night = Night(*(time(half // 2, half % 2 * 30) for half in rng.sample(range(48), 2)), zone)
        now = at(rng.choice(["03-27", "04-03", "09-04", "10-02", "10-23"]) + " 12:00")
        deadline, last = now + timedelta(minutes=rng.randrange(60, 5000)), now
        before, sent = [timedelta(minutes=rng.randrange(1, 3000)) for _ in range(3)], []
        times = times_of(before, deadline, night)
        while (now := now + timedelta(minutes=rng.choice([10, 10, 60, 600]))) < deadline + timedelta(hours=2):
            if due := [one for one in coming(times, deadline, night, last, now) if one.goes <= now]:
                assert (len(due), night.covers(now), now < deadline) == (1, False, True)
                sent.append(due[0].time)
                last = now
        assert len(sent) == len(set(sent)) <= 3


@pytest.mark.parametrize(
    ("text", "hours"),
    [("23–8", (23, 8)), ("24:00 - 7.00", (0, 7)), ("9-9", None), ("22:60-9", None), ("25-9", None), ("ночь", None)],
)
def test_quiet_hours_are_read_as_people_write_them(text, hours):
    assert parse_hours(text) == (hours and tuple(map(time, hours)))

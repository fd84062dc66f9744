from zoneinfo import ZoneInfo

import pytest

from roundkeeper.config.load import load_config
from roundkeeper.fights.fight import open_fight
from roundkeeper.setup.rooms import check_room, links_in
from roundkeeper.setup.starts import read_start
from roundkeeper_resolver.records.problems import BadInputError

MOSCOW = ZoneInfo("Europe/Moscow")


# It is Tuesday 1 December 2026, 12:00:07.
@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *((typed, "2026-11-30 21:00") for typed in ("вчера 21:00", "Вчера, в 21.00", "21:00 вчера", "вчера в 21")),
        *((typed, "2026-11-30 21:00") for typed in ("вчера в 9 вечера", "yesterday at 9 pm", "21:00", "с 21:00")),
        *((typed, "2026-11-27 18:30") for typed in ("в пятницу 18:30", "27 ноября в 18:30", "27.11 18:30")),
        *((typed, "2026-11-27 18:30") for typed in ("27.11.26, 18:30", "27 нояб. 2026 г. 18:30", "2026-11-27T18:30")),
        ("Nov 27, 2026 6:30pm", "2026-11-27 18:30"),
        ("27 ноября", "2026-11-27 00:00"),
        ("27 декабря", "2025-12-27 00:00"),
        ("3 декабря 10:00", "2026-12-03 10:00"),
        ("9:30", "2026-12-01 09:30"),
        ("сегодня в 12 ночи", "2026-12-01 00:00"),
        ("позавчера", "2026-11-29 00:00"),
        ("1,5 часа назад", "2026-12-01 10:30"),
        ("полчаса назад", "2026-12-01 11:30"),
        ("сейчас", "2026-12-01 12:00"),
    ],
)
def test_a_start_in_a_persons_words_is_an_exact_time(clock, typed, meant):
    assert read_start(typed, MOSCOW).strftime("%Y-%m-%d %H:%M %z") == f"{meant} +0300"


@pytest.mark.parametrize(
    "typed",
    [
        "вчера вечером",
        "после обеда",
        "вчера 25:00",
        "31.02.2026",
        "вчера 21:00 или позже",
        "05/12/2026",
        "1.1.0001",
        "?",
    ],
)
def test_any_other_start_is_refused(clock, typed):
    with pytest.raises(BadInputError, match="bad_start"):
        read_start(typed, MOSCOW)


@pytest.mark.parametrize("post", ["4512", "261201-0905-ab12cd", "https://forum.example/viewtopic.php?p=7#p7"])
def test_a_post_is_left_for_the_caller_to_find(post):
    assert read_start(f" {post} ", MOSCOW) == post


@pytest.mark.parametrize("between", [" ", ", ", ";", "\r\n", ""])
def test_every_link_is_found(between):
    links = ["https://a.example/t?id=1", "https://a.example/t?id=2&from=https://a.example/"]
    assert links_in(between.join([*links, links[0]])) == links


def test_a_room_is_known_under_any_of_its_addresses(table):
    other = table.board.add_room()
    table.settings["fights"]["ford"] = table.fight | {"rooms": [other]}
    table.configure()
    game = f"{table.url}/game/abcde"
    with open_fight(load_config(table.file), "ford") as fight:
        for address, refusal in [
            (f"{game}/rooms/{table.room.upper()}?page=2", "room_in_use"),
            (f"{game}/rooms/{other}", "room_twice"),
            (f"{game}/comments", "discussion"),
            (f"https://elsewhere.example/rooms/{other}", "foreign_address"),
            (game, "bad_address"),
        ]:
            with pytest.raises(BadInputError, match=refusal):
                check_room(fight.config, fight.db, "ford", address)
        check_room(fight.config, fight.db, "ford", other)
        check_room(fight.config, fight.db, "ford", table.room, may_share=True)

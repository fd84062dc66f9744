from concurrent.futures import ThreadPoolExecutor

import pytest

from roundkeeper.config.load import load_config
from roundkeeper.worker.sweep import sweep
from tests.app.phones import listening
from tests.standins import faults


@pytest.fixture
def phones(table, monkeypatch):
    with listening(table, monkeypatch) as phones:
        yield phones


@pytest.fixture
def phone(phones):
    return phones[0]


def test_findings_come_in_one_message_once_and_without_secrets(table, phone):
    table.post("Бьорн", "Бью жирного, пароль ландыш", 7)
    table.post("Клава", "Атакую Бьорна", 7, text="Клава выстрелила, и Бьорн упал замертво.")
    table.poll()
    (message,) = phone.take()
    assert [line.split(". ")[1].split(":")[0] for line in message.splitlines()] == ["Бьорн", "Клава"]
    assert not any(secret in message for secret in ("жирн", "ландыш", "7", "замертво"))
    table.poll()
    assert phone.take() == []


def test_a_wait_for_rage_is_never_told(table, phone):
    table.post("Бьорн", "Атакую Клаву", 10)
    table.post("Ульф", "Атакую Васю", 10, 5)
    table.post("Клава", "Пропускаю ход")
    table.clock.advance(hours=43)
    table.poll()
    (message,) = phone.take()
    assert "срок" in message
    assert "Вася" in message
    assert "Бьорн" not in message
    assert "Ульф" not in message


def test_the_draft_is_ready(table, phone):
    table.everyone_passes()
    table.poll()
    assert phone.take() == ["Раунд 1: черновик итогов готов."]


def test_what_was_not_delivered_is_retried_there_alone(table, phones):
    table.everyone_passes()
    phones[1].status = 500
    run = table.run("poll")
    assert run.status == 1
    assert "token123" not in run.err
    phones[1].status = 200
    table.poll()
    assert phones[0].take() == phones[1].take() == ["Раунд 1: черновик итогов готов."]


def test_an_outage_and_its_end_are_told_once_and_a_hiccup_is_not(table, phone, fault):
    for failures, expected in ((2, []), (5, ["не удаётся", "снова работает"])):
        fault.set(faults.status(500))
        for _ in range(failures):
            table.clock.advance(minutes=1)
            table.run("poll")
        fault.set(faults.behave)
        table.poll()
        table.poll()
        assert all(words in message for words, message in zip(expected, phone.take(), strict=True))


def test_check_sends_a_test_when_asked(table, phone):
    table.ok("check")
    assert phone.take() == []
    table.ok("check", "--notify")
    assert len(phone.take()) == 1


def test_a_bad_url_is_named_by_its_place_alone(table):
    table.settings = {"notify": ["nowhere://secret-token"], **table.settings}
    table.configure()
    run = table.run("check")
    assert run.status == 2
    assert "notify[0]" in run.err
    assert "secret-token" not in run.err


def test_a_dead_address_fails_one_poll_and_the_others_are_told(table, phones):
    table.settings["fights"]["gate"] = table.fight
    table.configure()
    table.everyone_passes()
    phones[0].status = 500
    runs = [table.run("poll") for _ in range(5)]
    assert [(run.status, run.err.count("\n")) for run in runs] == [(1, 1)] + [(0, 0)] * 4
    *ready, dead = phones[1].take()
    assert (len(ready), "адрес № 1" in dead) == (2, True)
    check = table.run("check", "--notify")
    assert (check.status, "№ 1" in check.err, len(phones[1].take())) == (1, True, 1)
    phones[0].status = 200
    table.poll()
    table.poll()
    assert phones[0].take() == ready
    assert phones[1].take() == ["Адрес № 1 для уведомлений снова работает."]


def test_an_address_that_is_no_url_stops_no_other(table, phones):
    table.settings["notify"].insert(0, "env:UNSET")
    table.configure()
    table.everyone_passes()
    assert [table.run("poll").status for _ in range(2)] == [2, 0]
    assert phones[0].take() == ["Раунд 1: черновик итогов готов."]


def test_a_reply_that_drips_is_given_up_on(table, phones, monkeypatch):
    monkeypatch.setattr("roundkeeper.sync.addresses.DELIVERY_SECONDS", 2)
    table.everyone_passes()
    phones[0].drips = True
    assert table.run("poll").status == 1
    assert phones[1].take() == ["Раунд 1: черновик итогов готов."]


def test_the_fight_is_not_locked_during_a_delivery(table, phone, monkeypatch):
    monkeypatch.setattr("roundkeeper.store.locks.WAIT_SECONDS", 0.01)
    table.everyone_passes()
    phone.drips = True
    with ThreadPoolExecutor() as pool:
        pool.submit(sweep, load_config(table.file), ["bridge"])
        assert phone.reached.wait(40)
        run = table.run("rule", "bridge", "deadline", "1h")
        phone.over.set()
    assert run.status == 0


def test_polls_that_overlap_tell_once(table, phone):
    table.everyone_passes()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(sweep, [load_config(table.file)] * 4, [["bridge"]] * 4)) == [{}] * 4
    assert len(phone.take()) == 1

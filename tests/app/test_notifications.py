import json

import pytest

from roundkeeper.demo.forum.board import Board
from roundkeeper.demo.forum.server import Reply, serve
from tests.standins import faults


class Listener:
    def __init__(self):
        self.bodies, self.status = [], 200

    def __call__(self, _board, request):
        if self.status == 200:
            self.bodies.append(json.loads(request.body)["message"])
        return Reply(self.status)

    def take(self):
        bodies, self.bodies = self.bodies, []
        return bodies


@pytest.fixture
def phones(table, monkeypatch):
    first, second = Listener(), Listener()
    with serve(Board(), first) as one, serve(Board(), second) as other:
        monkeypatch.setenv("GM_PHONE", other.replace("http", "json") + "/token123")
        table.settings = {"notify": [one.replace("http", "json"), "env:GM_PHONE"], **table.settings}
        table.configure()
        yield first, second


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

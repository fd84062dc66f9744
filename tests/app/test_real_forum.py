"""A fight on real django-machina, through the installed command."""

from datetime import UTC, datetime, timedelta

from bs4 import BeautifulSoup

from roundkeeper.demo.forum.board import Board
from tests.app.table import Clock, Table, accepted, codes, fighter
from tests.standins.real_machina import run_machina

HOSTILE = "[b]Вася[/b] <script>alert(1)</script>"
ROSTER = f"""\
Имя;Сторона;Игрок;Крутизна;Оружие;Прозвища
Бьорн;Север;Алёна;8;20;
Ульф;Север;Алёна;7;20;
Клава;Юг;Борис;8;0;
{HOSTILE};Юг;Глеб;9;0;Хакер
"""


def test_two_rounds(tmp_path, monkeypatch):
    with run_machina(tmp_path) as forum:
        begun = datetime.now(UTC) - timedelta(hours=3)
        topic = forum.add_topic(at=begun)
        for number in range(1, 30):
            forum.add_post(topic, "Борис", f"Разговор у костра {number}.", at=begun + timedelta(minutes=number))
        monkeypatch.setenv("DM_PASSWORD", forum.password)
        table = Table(tmp_path, Board(Clock(begun)), forum.url, engine="machina", installed=True)
        table.forum["login"] = forum.login
        table.write_roster(ROSTER)
        table.configure(rooms=[topic.url], game=None, dice="roundkeeper")

        def declare(player, message):
            return forum.add_post(topic, player, f"Пыль столбом.\n\nСообщение мастеру: {message}")

        def summaries():
            return [post for post in forum.posts(topic) if "RK" in post["text"]]

        # Three pages, one player with two fighters, and a post edited before the dice are rolled.
        edited = declare("Алёна", "Бьорн: пропускаю ход")
        declare("Алёна", "Ульф: пропускаю ход")
        declare("Борис", "Пропускаю ход")
        declare("Глеб", "Пропускаю ход")
        assert len(accepted(table.poll())) == 4
        forum.edit(edited, "Сообщение мастеру: Бьорн: атакую Клаву")
        status = table.poll()
        assert len(table.json("export", "bridge")["posts"]) == 34
        assert ("Бьорн", "attack", "Клава") in accepted(status)
        assert "open_declaration" in codes(status)

        forum.end_sessions()
        assert table.approve("--force").status == 0
        shown = BeautifulSoup(summaries()[0]["html"], "lxml")
        assert shown.find("script") is None
        assert not any(bold.get_text() == "Вася" for bold in shown.find_all(["b", "strong"]))
        assert "<script>alert(1)</script>" in shown.get_text()

        declare("Алёна", "Ульф: атакую Хакера")
        assert fighter(table.poll(), "Клава")["out"]
        forum.lock(topic)
        assert table.approve("--force").status == 1
        assert (table.status()["state"], len(summaries())) == ("approved", 1)
        forum.lock(topic, locked=False)
        assert (table.poll()["winner"], table.status()["state"], len(summaries())) == ("Север", "published", 2)

"""The command `odds`, and the state that a fight's odds are played from."""

import json
import os
import signal
import sqlite3
import subprocess
from contextlib import closing
from functools import partial

import pytest

from roundkeeper.config.load import load_config
from roundkeeper.demo.forum.board import Throw
from roundkeeper.fights.fight import open_fight
from roundkeeper.operations.odds import Trial, present_file, with_trial
from roundkeeper_resolver.records.rounds import RoundFile
from tests.app.table import COMMAND, run_in_process
from tests.resolver.odds.fights import GUNS, SYSTEMS, fight, npc, player

DUEL = fight("skirmish", {"coolness": 8}, {"coolness": 8}).model_dump_json()
FEW = ("--fights", 20)


def from_input(*flags, file=DUEL):
    return run_in_process("odds", "-", *FEW, *flags, typed=file)


def dump(table):
    with closing(sqlite3.connect(table.folder / "roundkeeper.db")) as db:
        return list(db.iterdump())


def present(table):
    with open_fight(load_config(table.file), "bridge") as one:
        return present_file(one)


def standing(table, *flags):
    return {one["name"] for one in table.json("odds", "bridge", *FEW, *flags)["fighters"]}


def test_the_same_seed_gives_the_same_answer_in_any_process(tmp_path):
    files = [fight("skirmish", *[{"coolness": 8}] * 6), fight(GUNS, player(), npc(), player(), npc())]
    (tmp_path / "rounds.json").write_text("\n".join(one.model_dump_json() for one in files), encoding="utf-16")
    command = [COMMAND, "odds", "rounds.json", "--fights", "10", "--seed", "7", "--json"]
    first, second = (
        subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": seed}, capture_output=True).stdout
        for seed in "12"
    )
    assert first == second
    assert [round(sum(one["wins"].values()) + one["draws"], 9) for one in map(json.loads, first.splitlines())] == [1, 1]


def test_a_long_run_shows_progress_and_stops_cleanly(tmp_path):
    (tmp_path / "duel.json").write_text(DUEL, encoding="utf-8")
    command = [COMMAND, "odds", "duel.json", "--fights", "1000000", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    # A shell's background job ignores the signal, and its children with it.
    usual = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, cwd=tmp_path, preexec_fn=usual, **pipes) as process:
        progress = process.stderr.readline()
        process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    assert "из 1000000" in progress
    assert (process.returncode, out, err.strip()) == (130, "", "")


@pytest.mark.parametrize("language", ["ru", "en"])
def test_the_report_words_every_kind_of_fight(language):
    files = [
        fight("skirmish", {"coolness": 8}, {"coolness": 8}),
        fight("duel", {"hp": 9}, {"hp": 9}),
        fight((SYSTEMS / "shooter.toml").read_text(encoding="utf-8"), {}, {}),
        fight(GUNS, player(position=0), npc(hidden=True), player(side="В", weapons="")),
    ]
    lines = (json.dumps(one.as_json() | {"language": language}) for one in files)
    run = from_input("--max-rounds", 3, file="\n".join(lines))
    assert run.status == 0
    told = {"ru": ("Шансы на победу", "случайно", "как ничьи"), "en": ("Chances to win", "random", "count as draws")}
    heading, policy, cut_off = told[language]
    assert run.out.count(heading) == 4 <= run.out.count(policy)
    assert cut_off in run.out
    assert "%  Марфа (А)" in run.out


def test_other_figures_are_tried():
    def wins(*flags):
        return json.loads(from_input("--json", *flags).out)["wins"]

    assert wins("--try", "марфа:Броня=100")["А"] == wins("--try", "Игорь:coolness+=50")["А"] == 1
    assert wins("--copy", "Игорь", "--without", "Игорь", "--try", "Игорь:броня=100")["Б"] == 1
    fighters = json.loads(from_input("--json", "--copy", "Игорь", "--copy", "Игорь").out)["fighters"]
    assert {one["name"] for one in fighters} == {"Марфа", "Игорь", "Игорь 2", "Игорь 3"}


def test_a_trial_takes_a_group_and_an_option():
    rows = [{"name": name, "coolness": 8} for name in ("Марфа", "Гоблин 1", "Гоблин 2")]
    trial = Trial({"Гоблины": {"armor": "2"}}, {"rage_chains": "нет"}, ["Гоблин 1"], {"Гоблины": 1})
    tried = with_trial(RoundFile(ruleset="skirmish", fighters=rows), trial)
    assert [(row["name"], row["armor"]) for row in tried.fighters] == [("Марфа", 0), ("Гоблин 2", 2), ("Гоблин 3", 2)]
    assert tried.options["rage_chains"] is False


@pytest.mark.parametrize(
    ("flags", "file", "told"),
    [
        (["--fights", "0"], DUEL, "от 1 до"),
        (["--fights", "-5"], DUEL, "от 1 до"),
        (["--fights", "много"], DUEL, "--fights"),
        (["--max-rounds", "0"], DUEL, "Предел раундов"),
        (["--try", "Марфа=5"], DUEL, "Огр:хиты=40"),
        (["--try", "Марфа:бронь=5"], DUEL, "броня"),
        (["--try", "Марфа:броня=много"], DUEL, "Марфа, Броня"),
        (["--try", "Марфа:имя=Зоя"], DUEL, "имя"),
        (["--try", "Никто:броня=1"], DUEL, "Никто"),
        (["--option", "rage=1"], DUEL, "rage"),
        (["--without", "Игорь"], DUEL, "на одной стороне"),
        (["--from-roster"], DUEL, "--from-roster"),
        ([], fight("freeform", {}, {}).model_dump_json(), "решает мастер"),
        ([], fight("brawl").model_dump_json(), "нет ни одного бойца"),
        ([], fight("skirmish", {}, {}).model_dump_json(), "fighters[0].coolness"),
        ([], "[]", "-:1"),
        ([], "", "пуст"),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_bad_input_gets_one_message(flags, file, told):
    run = from_input("--json", *flags, file=file)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert told in run.err


def test_a_fight_that_was_never_polled_is_played_from_its_roster(table):
    assert list(table.json("odds", "bridge", *FEW)["wins"]) == ["Север", "Юг"]
    assert not (table.folder / "roundkeeper.db").exists()
    assert "bridge" in table.run("odds", "brige").err
    assert "такого файла нет" in table.run("odds", "bridge.json").err


def test_the_present_state_is_played_and_nothing_is_stored(table):
    table.post("Бьорн", "Бью Васю", 9)
    table.everyone_passes("Бьорн")
    table.poll()
    assert "Вася" in standing(table)  # the GM has yet to approve it
    assert table.approve().status == 0
    table.rule("change", "Клава", "броня=7")
    table.configure(title="Мост")  # the kept draft is out of date
    before = dump(table)
    assert standing(table, "--try", "Ульф:броня=3") == {"Бьорн", "Ульф", "Клава"}
    assert "Вася" in standing(table, "--from-roster")
    file = present(table)
    assert (file.round, file.fighters[2]["armor"], file.seed, file.posts) == (2, 7, "", [])
    assert dump(table) == before


def test_a_finished_fight_has_odds_only_from_its_roster(table):
    table.everyone_passes()
    table.poll()
    table.rule("finish", "Юг")
    assert table.approve().status == 0
    run = table.run("odds", "bridge")
    assert (run.status, "--from-roster" in run.err) == (2, True)
    assert len(standing(table, "--from-roster")) == 4


def test_turns_that_go_by_posts_count_once_they_are_made(table):
    table.write_roster("Имя;Сторона;Игрок\nБьорн;Север;bjorn77\nКлава;Юг;klava\n")
    table.configure(ruleset="brawl")
    table.post("Бьорн", text="Бьорн бьёт Клаву.", rolls=[Throw([4, 5], sides=6)])
    table.poll()
    assert [row["hp"] for row in present(table).fighters] == [200, 130]

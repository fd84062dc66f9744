import json
import os
import re
import subprocess
import sys

import pytest

import roundkeeper
from tests.app.table import COMMAND, run_in_process

ROUND = {
    "ruleset": "skirmish",
    "fighters": [{"name": "Бьорн", "coolness": 8, "weapon": 2}, {"name": "Клава", "coolness": 7, "armor": 1}],
    "posts": [{"id": "1", "character": "Бьорн", "rolls": [{"dice": "1d10", "faces": [7], "comment": "по Клаве"}]}],
}
LINE = json.dumps(ROUND, ensure_ascii=False)


def installed(*arguments, typed=b"", **environment):
    return subprocess.run([COMMAND, *arguments], input=typed, capture_output=True, env=os.environ | environment)


@pytest.mark.parametrize(
    ("saved", "rounds"),
    [
        (LINE.encode(), 1),
        (json.dumps(ROUND, indent=2).encode("utf-16"), 1),
        (f"{LINE}\r\n\r\n{LINE}\r\n".encode("cp1251"), 2),
    ],
)
def test_resolve_gives_what_the_python_api_does(tmp_path, saved, rounds):
    (tmp_path / "round.json").write_bytes(saved)
    run = run_in_process("resolve", tmp_path / "round.json", "--json")
    assert [json.loads(line) for line in run.out.splitlines()] == [roundkeeper.resolve_round(ROUND)] * rounds


def test_resolve_without_json_prints_the_report_and_the_draft():
    out = run_in_process("resolve", "-", typed=LINE).out
    assert "7 + 2 оружие − 1 броня = 8 ≥ 8" in out
    assert roundkeeper.resolve_round(ROUND)["summary"] in out


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("", ["пуст"]),
        (f"{LINE}\n{LINE[:-1]}", ["строка 2"]),
        (f"{LINE}\n\n{LINE.replace('8', 'true')}", [":3", "fighters[0].coolness"]),
        (LINE.replace("character", "charcter"), ["posts[0]", "character"]),
        ("[1]", [":1"]),
        ("[" * 100_000, ["вложенность"]),
    ],
)
def test_a_broken_round_file_gets_one_message_and_no_output(text, told):
    run = run_in_process("resolve", "-", "--json", typed=text)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert all(part in run.err for part in told), run.err


def test_a_null_is_the_same_as_a_field_left_out():
    nulls = {"master_message": None, "text": None, "channel": None, "versions": None}
    with_nulls = ROUND | {"options": None, "posts": [ROUND["posts"][0] | nulls]}
    assert roundkeeper.resolve_round(with_nulls) == roundkeeper.resolve_round(ROUND)


def test_the_python_api_refuses_bad_input_with_value_error():
    with pytest.raises(ValueError, match="ruleset"):
        roundkeeper.resolve_round(ROUND | {"ruleset": "chess"})


@pytest.mark.parametrize(
    "arguments", [["pol"], ["poll", "--fast"], ["approve"], ["export", "bridge", "one"], ["rule", "x"]]
)
def test_a_mistyped_command_gets_one_line(arguments):
    run = run_in_process(*arguments)
    assert (run.status, run.err.count("\n")) == (2, 1)
    assert "--help" in run.err


def test_users_text_cannot_command_the_terminal():
    hostile = json.dumps(ROUND).replace("\\u0411\\u044c", "\\u001b[2J\\u009b\\u202e\\u0411\\u044c")
    for flags in ([], ["--json"]):
        run = run_in_process("resolve", "-", *flags, typed=hostile)
        assert run.status == 0
        assert not set("\x1b\x9b\u202e") & set(run.out)


@pytest.mark.parametrize(("console", "shown_as"), [("cp866", "cp866"), ("cp1251", "cp1251"), ("ascii", "utf-8")])
def test_a_console_that_is_not_utf_8(console, shown_as):
    text = installed("resolve", "-", typed=LINE.encode(), PYTHONIOENCODING=console).stdout.decode(shown_as)
    assert "Клава" in text
    assert "?" not in text
    data = installed("resolve", "-", "--json", typed=LINE.encode(), PYTHONIOENCODING=console).stdout
    assert json.loads(data) == roundkeeper.resolve_round(ROUND)


def test_help_and_status_load_no_dictionary_rules_or_scraper(table):
    table.poll()
    probe = "import sys; from roundkeeper.cli import run; run(sys.argv[1:]); print(*sys.modules)"
    for arguments, heavy in (
        (["--help"], {"pydantic", "jinja2"}),
        (["status", "bridge"], {"pymorphy3", "lark", "requests"}),
    ):
        command = [sys.executable, "-c", probe, "--config", table.file, *arguments]
        loaded = set(subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout.split())
        assert "typer" in loaded
        assert not heavy & loaded


def test_read_takes_a_link_to_a_forum_of_the_config(table):
    table.post("Бьорн", "Атакую Клаву", 9, text="Бьорн шагнул вперёд.")
    post = table.json("read", f"{table.url}/rooms/{table.room}")
    assert (post["character"], post["player"], post["master_message"]) == ("Бьорн", "bjorn77", "Атакую Клаву")


def test_read_never_prints_nothing_for_a_page_that_it_did_not_understand(tmp_path):
    (tmp_path / "page.html").write_text("<html><body><p>Ничего</p></body></html>", encoding="utf-8")
    run = run_in_process("read", tmp_path / "page.html", "--json")
    assert (run.status, run.out) == (2, "")
    assert "page.html" in run.err


def test_the_config_may_be_named_after_the_command(table):
    for flag in (["--config", table.file], ["-c", table.file], [f"--config={table.file}"]):
        assert json.loads(run_in_process("status", *flag, "bridge", "--json").out)["round"] == 1


@pytest.mark.parametrize("command", [[], ["approve"], ["import"], ["rule"], ["rule", "bridge", "draw"]])
def test_russian_help_has_none_of_the_librarys_own_words(command):
    shown = run_in_process(*command, "--help").out
    assert shown.startswith("Вызов: roundkeeper")
    assert not re.search(r"Options|Arguments|Commands|Show this|required|default|<(str|path|int)>|[{}]", shown)


def test_rule_with_no_ruling_lists_them():
    assert "fix, declare, accept" in run_in_process("rule", "bridge").err

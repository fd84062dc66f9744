import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest

from roundkeeper.config.load import load_config
from roundkeeper.setup.changing import change_config, fight_keys, of_fight, stamp_of
from roundkeeper_resolver.records.problems import BadInputError, ProblemError

FORUM = '[forums.home]\nengine = "dm3"\nurl = "http://127.0.0.1:1"\n'
KEYS = ['forum = "home"', 'ruleset = "skirmish"', 'rooms = ["1"]', 'start = "5"', 'deadline = "48h"']
FIGHTERS = '[[fights.a.fighters]]\nname = "Бьорн"\n'
TABLE = "[fights.a]\n" + "\n".join(KEYS) + "  # two days\n"
LAYOUTS = {
    "tables": f"{FORUM}{TABLE}{FIGHTERS}",
    "apart": f"{TABLE}{FORUM}{FIGHTERS}[fights.a.options]\narmor_loss = 1\n",
    "dotted": f"{FORUM}{TABLE}options.armor_loss = 1\n{FIGHTERS}",
    "inline": f'{FORUM}[fights]\na = {{{", ".join(KEYS)}, roster = "a.csv"}}\n',
    "all dotted": "".join(f"fights.a.{key}\n" for key in (*KEYS, 'roster = "a.csv"')) + FORUM,
}


@pytest.fixture
def file(tmp_path):
    (file := tmp_path / "config.toml").write_text(f"# Моё\n{LAYOUTS['tables']}", encoding="utf-8")
    return file


@pytest.mark.parametrize("layout", LAYOUTS)
def test_keys_are_changed_added_and_removed_in_any_layout(file, layout):
    file.write_text(f"# Моё\n{LAYOUTS[layout]}", encoding="utf-8")
    changes = of_fight("a", deadline="1d", title='Мост "А"') | {("timezone",): "UTC"}
    change_config(file, changes | {("fights", "a", "options", "x"): 2, ("fights", "a", "options", "armor_loss"): None})
    text = file.read_text(encoding="utf-8")
    fight = tomllib.loads(text)["fights"]["a"]
    assert (fight["deadline"], fight["title"], fight["options"]) == ("1d", 'Мост "А"', {"x": 2})
    assert text.startswith("# Моё\n")
    assert ("# two days" in text) == ("# two days" in LAYOUTS[layout])
    assert change_config(file, {("fights", "a"): None}).fights == {}
    assert list(load_config(file).forums) == ["home"]


def test_a_bad_value_or_a_refusing_check_writes_nothing(file):
    def refuse(config):
        raise BadInputError("config.room_twice")

    text = file.read_bytes()
    with pytest.raises(BadInputError):
        change_config(file, of_fight("a", title="Мост", deadline="скоро"))
    with pytest.raises(BadInputError):
        change_config(file, of_fight("a", title="Мост"), check=refuse)
    assert file.read_bytes() == text


def test_an_old_form_overwrites_nothing(file):
    seen = stamp_of(load_config(file), fight_keys("a", ("title", "deadline")))
    change_config(file, of_fight("a", deadline="1d"))
    fight = change_config(file, of_fight("a", title="Мост", deadline="2 дня"), seen=seen).fights["a"]
    assert (fight.title, fight.deadline.days) == ("Мост", 1)
    with pytest.raises(ProblemError, match="changed_since"):
        change_config(file, of_fight("a", title="Мост", deadline="3d"), seen=seen)


def test_writers_at_once_lose_nothing(file):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: change_config(file, {("fights", "a", "options", name): 1}), "abcdef"))
    assert sorted(load_config(file).fights["a"].options) == list("abcdef")

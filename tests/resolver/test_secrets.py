"""Seeded pairs of rounds that differ only in what is hidden. All that players read must be the same in both."""

import random
from pathlib import Path

import pytest

from roundkeeper.rounds.lateness import late_in
from roundkeeper_resolver.records.rounds import RoundFile
from roundkeeper_resolver.resolve import resolve
from roundkeeper_resolver.rulesets.registry import ruleset_of
from roundkeeper_templates.render import Voice
from tests.resolver.rulebook import random_rounds
from tests.resolver.tactical.arena import FIGHTERS, NPC, post, rats, round_file
from tests.resolver.tactical.test_extended import MAGIC
from tests.resolver.tactical.test_properties import ARSENAL, STEPS

SEEN = ["Орка", "Гоблина", "Тролля", "крысу", "крыс", "Крысу 1", "любого", "ближайшего", "всех"]
PROBES = ["снайпера", "Снайпира", "Гоблина-снайпера", "Крысу 3", "крыс 1-3", "Тень", "Ворона", "Орка Вожака", "его"]
HIDDEN = ["Снайпер", "Гоблин-снайпер", "Крыса 3", "Тень", "Ворон", "Орк Вожак", "Лина Тёмная", "Бочка", "Автомат"]
DEEDS = [*STEPS, "стреляю в {}", "стреляю в {}", "иду на {}", "подхожу к снайперу", "отхожу от тени", "{}"]
STORIES = ["", "", "Снайпер падает замертво.", "Лина убивает Ворона.", "Пуля пробивает Тени плечо."]
ROLLS = ["1d10 9 атака", "1d10 3", "2d10 7,8", "3d6 3,4,5 урон", "2d6 1,6", "1d10 8 защита", "1d10 9 по снайперу"]
PLAYERS = ["Лина", "Торвальд"]
SECRET_BOOK = (Path(__file__).parent / "rulebook" / "secrets.toml").read_text(encoding="utf-8")
_VOICES = {}


def players_read(data):
    """The outcome, and its summary, call, reminder and notes to players in the round's language."""
    file = RoundFile.parse(data)
    outcome, key = resolve(file), (file.language, file.ruleset, file.rulebook)
    if key not in _VOICES:
        _VOICES[key] = Voice(file.language, ruleset_of(file).templates, labels=ruleset_of(file).labels)
    voice, npcs = _VOICES[key], {row["name"] for row in data["fighters"] if row.get("npc")}
    notes = [voice.note(each, outcome) for each in outcome.findings if each.actor not in npcs]
    late = late_in(outcome)
    return outcome, {
        "summary": voice.summary(outcome.public),
        "call": voice.call(outcome.waiting),
        "reminder": voice.reminder(outcome.waiting, None, late.mending),
        "reasons": [voice.note(each, outcome) for each in late.faults],
        "notes": list(filter(None, notes)),
        "views": (outcome.public, outcome.waiting),  # all that a GM's own template could print
    }


def varied(rng, data, **options):
    options = {"show_dice": rng.random() < 0.7} | options
    how = {"dice": rng.choice(["forum", "roundkeeper"]), "language": rng.choice(["ru", "en"])}
    return data | how | {"options": options, "seed": str(rng.random())}


def tactical_round(rng, names, deeds=DEEDS, most_steps=3, **options):
    def turn(name, deeds, names):
        steps = (rng.choice(deeds).format(*rng.choices(names, k=2)) for _ in range(rng.randint(1, most_steps)))
        rolls = rng.sample(ROLLS, rng.randint(0, 4)) if name in PLAYERS else []
        return post(name, ". ".join(steps), *rolls, text=rng.choice(STORIES) if name in PLAYERS else "")

    posts = [turn(name, deeds, names) for name in PLAYERS]
    posts += [turn(name, ["атакую {}", "хватаю {}", "пас"], ["Лину", "Торвальда"]) for name in ("Орк", "Гоблин")]
    sheets = {name: {"initiative": rng.randint(0, 5)} for name in FIGHTERS}
    for name in PLAYERS:
        sheets[name] |= {"weapons": ARSENAL, "cover": rng.choice(["none", "none", "full"])}
    return varied(rng, round_file(*posts, more=rats(2), line=rng.random() < 0.5, **sheets), **options)


def with_hidden(rng, data):
    """They wait, move or take cover, and so change nothing for the others."""
    fighters = list(data["fighters"])
    for name in rng.sample(HIDDEN, rng.randint(1, 4)):
        row = NPC | {"name": name, "hidden": True, "difficulty": 5, "weapons": "винтовка 2d6"}
        row |= {"side": rng.choice(["Банда", "Засада", None]), "aliases": rng.choice([[], [], [f"стрелок {name}"]])}
        row |= {"initiative": rng.randint(0, 5), "position": rng.choice([None, -5, 0, 1, 9]), "out": rng.random() < 0.2}
        row |= {"standing_order": rng.choice(["", "пас", "отступаю", "прячусь за полное укрытие"])}
        fighters.insert(rng.randint(0, len(fighters)), row)
    return data | {"fighters": fighters}


@pytest.mark.parametrize("rulebook", ["", MAGIC], ids=["tactical", "extended"])
def test_nothing_differs_by_hidden_fighters_their_names_or_their_places(rulebook):
    for seed in range(60):
        rng = random.Random(seed)
        options = {
            "conduct": seed % 4 == 0,
            "show_npc_figures": seed % 3 == 0,
            "any_target": ("ask", "first")[seed % 2],
        }
        deeds = DEEDS + ["огненный шар в {}"] * 10 * bool(rulebook)
        data = tactical_round(rng, SEEN + PROBES, deeds, **options)
        data |= {"ruleset": "", "rulebook": rulebook} if rulebook else {}
        assert players_read(with_hidden(rng, data))[1] == players_read(data)[1], seed


def require_same_words_for_same_outcome(rounds, secrets, outcome_of, least):
    """`secrets` gives a fighter's secret figures anew. At least `least` pairs must have come to the same outcome."""
    compared = 0
    for seed in range(50):
        rng = random.Random(seed)
        data, read = rounds(rng), {}
        for _ in range(4):
            outcome, words = players_read(data | {"fighters": [row | secrets(rng, row) for row in data["fighters"]]})
            key = repr((outcome.declarations, outcome.waiting_for, outcome.finished, outcome_of(outcome)))
            compared += key in read
            assert read.setdefault(key, words) == words, seed
    assert compared >= least


def test_nothing_differs_by_a_tactical_npcs_figures_where_the_outcome_is_the_same():
    def secrets(rng, row):
        figures = {"hp": rng.randint(500, 900), "difficulty": rng.randint(7, 11), "soak": rng.randint(0, 1)}
        return figures if row.get("npc") else {}

    def outcome_of(outcome):
        blows = [
            (line.actor, line.params["target"], line.params.get("success"), bool(line.params.get("points")))
            for line in outcome.trace
            if line.code in ("check", "damage")
        ]
        return blows, [row["hp"] for row in outcome.fighters if not row["npc"]]

    def rounds(rng):
        return tactical_round(rng, SEEN[:3], STEPS[:13], most_steps=2)

    require_same_words_for_same_outcome(rounds, secrets, outcome_of, least=80)


def test_nothing_differs_by_a_d20_npcs_figures_where_the_outcome_is_the_same():
    def rounds(rng):
        data, _ = random_rounds.d20(rng)
        return varied(rng, data | {"fighters": [row | {"npc": row["side"] == "Б"} for row in data["fighters"]]})

    def secrets(rng, row):
        figures = {"hp": rng.randint(100, 200), "max_hp": rng.randint(300, 400), "ac": rng.randint(11, 14)}
        return figures | {"bonus": rng.randint(1, 3), "save": rng.randint(1, 3)} if row["npc"] else {}

    def outcome_of(outcome):
        choices = [(line.actor, line.params["label"]) for line in outcome.trace if line.code == "book_choice"]
        return choices, [(row["statuses"], None if row["npc"] else row["hp"]) for row in outcome.fighters]

    require_same_words_for_same_outcome(rounds, secrets, outcome_of, least=80)


def test_nothing_differs_by_a_rulebooks_secret_fields_where_the_outcome_is_the_same():
    def rounds(rng):
        fighters, posts = random_rounds.roster(rng, npc=[False, False, True]), []
        for actor in fighters:
            target = random_rounds.ACCUSATIVE[rng.choice(random_rounds.enemies(fighters, actor))]
            rolls = random_rounds.rolls(random_rounds.dice(rng, rng.choice([0, 4, 4]), 6), 6)
            words = f"{rng.choice(['Бью', 'Бью', 'Проклинаю'])} {target}"
            posts.append({"character": actor["name"], "master_message": words, "rolls": rolls})
        return varied(rng, random_rounds.round_file("", fighters, posts) | {"rulebook": SECRET_BOOK})

    def secrets(rng, row):
        return {"ward": rng.randint(0, 2), "mana": rng.choice([0, 1, 5, 6, 7, 8, 9]), "amulet": rng.random() < 0.5}

    def outcome_of(outcome):
        return [(row["hp"], row["out"]) for row in outcome.fighters]

    require_same_words_for_same_outcome(rounds, secrets, outcome_of, least=50)

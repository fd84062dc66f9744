"""Model-written, model-labelled turns. `python -m tests.resolver.tactical.turn_corpus FILE…` measures the reader."""

import sys
from collections import Counter
from pathlib import Path

from roundkeeper_resolver.reading.names import Roster
from roundkeeper_resolver.rulesets.tactical.reader.tokens import Speaker
from roundkeeper_resolver.rulesets.tactical.reader.turn import read_turn
from roundkeeper_resolver.rulesets.tactical.sheet.fighter import TacticalFighter
from roundkeeper_resolver.rulesets.tactical.sheet.options import TacticalOptions
from roundkeeper_resolver.rulesets.tactical.steps import ALL, FOR_THE_GM

TURNS = Path(__file__).parent / "turns"
PLAYERS = {
    "Лина": "пистолет 2d6; нож 2d6; автомат 3d6 очередь; дробовик 3d6 залп 2 2d6; граната 4d6",
    "Торвальд": "меч 2d6; кинжал 2d6; лук 2d6",
    "Мира": "винтовка 3d6",
}
NPCS = {
    "Орк 1": "топор 2d6",
    "Орк 2": "топор 2d6",
    "Шаман": "посох 1d6 ближнее",
    "Тролль": "дубина 4d6",
    "Гоблин": "арбалет 2d6",
    "Капитан Рейес": "револьвер 2d6",
}


def speaker(actor, **options):
    rows = [{"name": name, "side": "Отряд", "defense": 5, "weapons": arms} for name, arms in PLAYERS.items()]
    rows += [
        {"name": name, "side": "Банда", "npc": True, "difficulty": 9, "weapons": arms} for name, arms in NPCS.items()
    ]
    rows[1]["offhand"] = "кинжал"
    fighters = {row["name"]: TacticalFighter.parse({"hp": 10, **row}) for row in rows}
    covers = {"ящики": "half", "машина": "half", "стена": "full", "колонна": "full"}
    return Speaker(fighters[actor], fighters, Roster(fighters.values()), TacticalOptions(covers=covers, **options))


def described(step):
    """A step in the corpus's notation."""
    if step.action in FOR_THE_GM:
        return step.action
    parts = [
        step.action,
        ",".join(step.targets),
        step.fault and f"?{step.fault.code}",
        step.by_reaction and "r",
        step.heading == "back" and "away",
        step.run_up and "run",
        step.amount and f"n={'all' if step.amount == ALL else step.amount}",
        step.weapon and f"w={step.weapon}",
        step.hand,
        step.cover and f"c={step.cover}",
        step.fallbacks and f"else={','.join(step.fallbacks)}",
        step.only_if_fallen and f"if={step.only_if_fallen}",
    ]
    return " ".join(filter(None, parts))


def read(actor, text, **options):
    return [described(step) for step in read_turn(text, speaker(actor, **options)).steps]


def turns(name):
    for line in (TURNS / name).read_text(encoding="utf-8").splitlines():
        actor, text, steps = line.split(" :: ")
        yield actor, text.replace("\\n", "\n"), [] if steps == "-" else steps.split(" | ")


def measure(name):
    """Steps read as labelled, and turns that are wrong with a question asked or with none."""
    tally = Counter()
    for actor, text, wanted in turns(name):
        got = read(actor, text)
        tally["steps"] += len(wanted)
        tally["steps read"] += (Counter(wanted) & Counter(got)).total()
        asked = any(step in FOR_THE_GM or "?" in step for step in Counter(got) - Counter(wanted))
        verdict = "turns right" if got == wanted else "turns asked about" if asked else "turns silently wrong"
        tally[verdict] += 1
        if got != wanted:
            print(f"{verdict}: {text!r}\n    wanted {wanted}\n    got    {got}")
    return tally


if __name__ == "__main__":
    for file in sys.argv[1:]:
        print(file, dict(measure(file)))

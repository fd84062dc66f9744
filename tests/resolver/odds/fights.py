"""Small fights under every kind of rules."""

from pathlib import Path

from roundkeeper_resolver.odds.simulation import odds_of
from roundkeeper_resolver.records.rounds import RoundFile

NAMES = ("Марфа", "Игорь", "Зоя", "Ратибор", "Влада", "Тимур")
SYSTEMS = Path(__file__).parents[1] / "rulebook" / "systems"
GUNS = """
extends = "tactical"
title = "Патроны"
field = [{ name = "патроны", default = 1, min = 0 }, { name = "бомбы", default = 1, min = 0 }]
status = [{ name = "горит" }]

[[action]]
name = "перезарядка"
words = ["перезаряжать"]
do = "патроны = 2"

[[action]]
name = "поджог"
words = ["поджигать"]
target = "enemy"
cost = "бомбы -= 1"
do = "цель.горит = d3"

[[trigger]]
on = "action_start"
actions = ["attack"]
outcome = [{ when = "патроны == 0", stop = true }, { do = "патроны -= 1" }]

[[trigger]]
on = "round_end"
when = "горит"
do = "hp -= d4"
"""


def book(actions, top=""):
    """Rules with hit points, all at once unless `top` says otherwise."""
    fields = '[{ name = "hp", default = 1, min = 0 }, { name = "ammo", default = 0, min = 0 }]'
    return f'title = "Проба"\nout_when = "hp == 0"\n{top}\nfield = {fields}\n{actions}'


def action(name, keys):
    words = {"one": "бить", "two": "лечить", "three": "заряжать"}[name]
    return f'[[action]]\nname = "{name}"\nwords = "{words}"\n{keys}\n'


def fight(rules, *fighters, **keys):
    """The fighters take turns to be of side А and side Б."""
    rows = [{"name": NAMES[place], "side": "АБ"[place % 2]} | row for place, row in enumerate(fighters)]
    return RoundFile.parse({"rulebook" if "\n" in rules else "ruleset": rules, "fighters": rows} | keys)


def odds(rules, *fighters, fights=20, **keys):
    return odds_of(fight(rules, *fighters), fights, **keys)


def player(**fields):
    return {"hp": 12, "defense": 6, "melee": 3, "ranged": 3, "weapons": "меч 2d6"} | fields


def npc(**fields):
    return {"npc": True, "hp": 12, "difficulty": 7, "weapons": "копьё 2d6"} | fields

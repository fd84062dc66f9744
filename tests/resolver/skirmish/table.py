"""A small fight for tests to play."""

from roundkeeper_resolver.records.rounds import RoundFile
from roundkeeper_resolver.resolve import resolve

_ROWS = [
    ("Бьорн", "Север", 8, 2, 0, False),
    ("Ульф", "Север", 7, 2, 0, False),
    ("Олаф", "Север", 10, 0, 2, False),
    ("Сигрун", "Север", 6, 4, 0, False),
    ("Хальвдан", "Север", 9, 3, 2, True),
    ("Клава", "Юг", 8, 1, 1, False),
    ("Вася", "Юг", 9, 0, 0, False),
    ("Петя", "Юг", 7, 1, 3, False),
    ("Жора", "Юг", 8, 4, 1, True),
]
FIGHTERS = [dict(zip(("name", "side", "coolness", "weapon", "armor", "out"), row, strict=True)) for row in _ROWS]


def fighters(**changes):
    return [fighter | changes.get(fighter["name"], {}) for fighter in FIGHTERS]


def d10(face, comment="", **fields):
    return {"dice": "1d10", "faces": [face], "comment": comment, **fields}


def version(message="", *rolls, **fields):
    return {"master_message": message, "rolls": list(rolls), **fields}


def post(character, message="", *rolls, **fields):
    return {"character": character, **version(message, *rolls, **fields)}


def round_file(*posts, **fields):
    """Posts are numbered from 1."""
    numbered = [{"id": str(number), **each} for number, each in enumerate(posts, 1)]
    return RoundFile.parse({"ruleset": "skirmish", "fighters": FIGHTERS, "posts": numbered, **fields})


def play(*posts, **fields):
    return resolve(round_file(*posts, **fields))


def ruled(file, *rulings):
    """The same round with more rulings, given as records or as JSON."""
    added = [ruling if isinstance(ruling, dict) else ruling.as_json() for ruling in rulings]
    return RoundFile.parse(file.as_json() | {"rulings": [*file.as_json()["rulings"], *added]})


def codes(outcome):
    return sorted(finding.code for finding in outcome.findings)


def found(outcome, code):
    (finding,) = [finding for finding in outcome.findings if finding.code == code]
    return finding


def accepted(outcome):
    return [(each.actor, each.action, each.target) for each in outcome.declarations if each.accepted]


def after(outcome, name):
    return next(fighter for fighter in outcome.fighters if fighter["name"] == name)


def fallen(outcome):
    """Those who fell in this round."""
    return {fighter["name"] for fighter in outcome.fighters if fighter["out"]} - {"Хальвдан", "Жора"}

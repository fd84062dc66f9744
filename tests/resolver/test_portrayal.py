"""What each ruleset takes for health, and for a hit."""

import pytest

from roundkeeper_resolver.records.outcomes import Outcome, TraceLine
from roundkeeper_resolver.records.rounds import Carried, Declaration, Order, RoundFile
from roundkeeper_resolver.resolve import resolve
from roundkeeper_resolver.rulesets.portrayal import Health
from roundkeeper_resolver.rulesets.registry import RULESETS, from_rulebook

FIELDS = """
field = [
    { name = "жизнь", default = 10, min = 0, max = 1000 },
    { name = "раны", default = 0, min = 0 },
    { name = "стойкость", default = 4 },
    { name = "дух", default = "стойкость", max = "стойкость" },
    { name = "статист", default = false },
]
[[action]]
name = "attack"
words = "бить"
target = "enemy"
do = "цель.раны += 1"
"""


def health(ruleset, **fields):
    return ruleset.health(ruleset.fighter.parse({"name": "Тая", **fields}).as_json(), {})


@pytest.mark.parametrize(
    ("out_when", "fields", "expected"),
    [
        ("жизнь == 0", {"жизнь": 7}, Health("жизнь", 7, 7)),
        ("не жизнь", {"жизнь": 7}, Health("жизнь", 7, 7)),
        ("3 > жизнь", {"жизнь": 7}, Health("жизнь", 7, 5, limit=2)),
        ("раны >= 3", {"раны": 1}, Health("раны", 1, 2, 3, "up", 3)),
        ("раны == 3", {"раны": 3}, Health("раны", 3, 0, 3, "up", 3)),
        ("стойкость < раны", {"раны": 1}, Health("раны", 1, 4, 5, "up", 5)),
        ("раны >= если(статист, 1, 3)", {"статист": True}, Health("раны", 0, 1, 1, "up", 1)),
        ("дух <= 0", {"дух": 3}, Health("дух", 3, 3, 4)),
        ("раны >= 3 или жизнь <= 0", {}, Health("жизнь", 10, 10)),
        ("жизнь + дух <= 0", {}, None),
        ("статист", {}, None),
    ],
)
def test_a_books_health_follows_from_when_a_fighter_is_out(out_when, fields, expected):
    assert health(from_rulebook(f'title = "Свои"\nout_when = "{out_when}"{FIELDS}'), **fields) == expected


@pytest.mark.parametrize(
    ("rules", "fields", "expected"),
    [
        ("skirmish", {"coolness": 8, "armor": 2}, Health("armor", 2, 1, 1, "one_blow")),
        ("tactical", {"hp": 5, "max_hp": 9, "defense": 5}, Health("hp", 5, 5, 9)),
        ("d20", {"hp": 5, "max_hp": 9, "ac": 10, "damage": "1d6"}, Health("hp", 5, 5, 9)),
        ("brawl", {"hp": 120, "wounds": 1}, Health("hp", 120, 120)),
        ("freeform", {"Золото": 10}, None),
        ("freeform", {"Здоровье": "крепкое"}, None),
        ("freeform", {"Хиты": 4, "Макс. хиты": 6}, Health("Хиты", 4, 4, 6)),
        ("freeform", {"HP": "7/10"}, Health("HP", 7, 7, 10)),
    ],
)
def test_the_health_of_the_rules_that_ship(rules, fields, expected):
    assert health(RULESETS[rules], **fields) == expected


def arrows(rules, *declarations, orders=(), trace=()):
    outcome = Outcome.model_construct(declarations=list(declarations), trace=list(trace), fighters=[])
    return [(one.actor, one.target, one.kind) for one in RULESETS[rules].arrows(outcome, orders)]


def did(actor, action, result, *targets, accepted=True):
    return Declaration(actor=actor, action=action, result=result, targets=list(targets), accepted=accepted)


@pytest.mark.parametrize(
    ("rules", "action", "result", "kind"),
    [
        ("skirmish", "attack", "kill", "hit"),
        ("skirmish", "attack", "dent", "miss"),
        ("skirmish", "attack", "awaits_roll", "pending"),
        ("skirmish", "assist", None, "help"),
        ("skirmish", "pickup", "taken", "aimed"),
        ("brawl", "attack", "рана", "hit"),
        ("d20", "attack", "крит", "hit"),
        ("d20", "poison", "промах", "miss"),
        ("d20", "stun", "спасбросок удался", "miss"),
        ("d20", "stun", "спасбросок провален", "hit"),
        ("d20", "fireball", None, "hit"),
        ("d20", "attack", "fell_first", "dropped"),
        ("tactical", "attack", "dodged", "miss"),
        ("tactical", "grapple", "succeeded", "hit"),
        ("tactical", "coordinate", "done", "help"),
        ("freeform", "other", None, "aimed"),
    ],
)
def test_a_result_is_a_hit_if_it_harms_the_target(rules, action, result, kind):
    assert arrows(rules, did("Тая", action, result, "Лис")) == [("Тая", "Лис", kind)]


@pytest.mark.parametrize("effect", ["цель.раны += 1", "цель.выбыл = да"])
@pytest.mark.parametrize(("face", "kind"), [(6, "hit"), (1, "miss")])
def test_results_with_no_name_are_told_by_what_happened(effect, face, kind):
    outcomes = f'roll = "d6"\noutcome = [{{ when = "бросок > 3", do = "{effect}" }}, {{ say = "Мимо." }}]'
    book = 'title = "Свои"' + FIELDS.replace('do = "цель.раны += 1"', outcomes)
    post = {"id": "1", "character": "Тая", "master_message": "Бью Лиса", "rolls": [{"dice": "d6", "faces": [face]}]}
    file = RoundFile.parse({"rulebook": book, "fighters": [{"name": "Тая"}, {"name": "Лис"}], "posts": [post]})
    assert [one.kind for one in from_rulebook(book).arrows(resolve(file), [])] == [kind]


def test_an_attack_that_is_answered_ends_as_its_answer_does():
    carried = Order(actor="Тая", text="", carried=Carried(action="attack", target="Лис"))
    turns = [did("Лис", "dodge", "защита не удалась"), did("Лис", "attack", None, "Тая")]
    turns += [did("Тая", "counter", "встречный удар"), did("Тая", "attack", None, "Лис")]
    assert arrows("duel", *turns, orders=[carried]) == [
        ("Тая", "Лис", "hit"),
        ("Лис", "Тая", "miss"),
        ("Тая", "Лис", "hit"),
        ("Тая", "Лис", "pending"),
    ]


def test_an_attack_on_several_hits_only_those_whom_it_reached():
    damage = TraceLine(code="damage", rule="T8", actor="Тая", params={"target": "Огр"})
    found = arrows("tactical", did("Тая", "attack", "hit", "Лис", "Огр"), trace=[damage])
    assert found == [("Тая", "Лис", "miss"), ("Тая", "Огр", "hit")]

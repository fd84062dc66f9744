"""A simulated round is the round that `resolve` gives for the same declarations and dice."""

from itertools import islice

import pytest

from roundkeeper_resolver.odds.simulation import Simulation
from roundkeeper_resolver.records.rounds import RoundFile
from roundkeeper_resolver.resolve import resolve
from roundkeeper_resolver.rulesets.registry import ruleset_of
from roundkeeper_resolver.russian.names import inflect
from tests.resolver.odds.fights import GUNS, SYSTEMS, action, book, fight, npc, player

D20 = {"hp": 14, "ac": 12, "damage": "1d8+1", "bonus": 3, "charges": 2}
ARMY = [player(position=0, actions=2), npc(position=3), player(position=0, weapons="лук 2d6"), npc(position=1, soak=1)]
AMOUNTS = book(
    action("one", 'target = "enemy"\ncost = "ammo -= сила"\ndo = "цель.hp -= d2 * сила"')
    + 'choice = [{ name = "сила", words = "сила", amount = true, default = 2, max = "ammo" }]\n'
    + action("three", 'only_if = "прошлое_действие != «three»"\ndo = "ammo += d2 - 1"'),
    'order = "d6"\nties = "posts"',
)
FIGHTS = {
    "skirmish": fight("skirmish", *({"coolness": 8 + n % 3, "armor": n % 3, "weapon": n % 2} for n in range(6))),
    "brawl": fight("brawl", {}, {"age": "young"}, {"age": "old"}, {}),
    "duel": fight("duel", {"hp": 4, "attack": 2}, {"hp": 5}, {"hp": 3, "agility": 2}),
    "pool": fight("pool", *({"hp": 4, "pool": 4 + n, "defense": 1, "initiative": n % 3} for n in range(4))),
    "d20": fight("d20", *(D20 | {"initiative": n % 3} for n in range(4))),
    "tactical": fight("tactical", *ARMY),
    "peers": fight("tactical", player(position=0), player(position=1, weapons="лук 2d6"), npc(), npc(soak=1)),
    "popcorn": fight("tactical", *ARMY, options={"initiative": "popcorn"}),
    "extended": fight(GUNS, *ARMY),
    "amounts": fight(AMOUNTS, *[{"hp": 4, "ammo": 3}] * 4),
    **{path.stem: fight(path.read_text(encoding="utf-8"), *[{}] * 4) for path in sorted(SYSTEMS.glob("*.toml"))},
}


def in_words(rules, step):
    own = rules.book.action_named[step.action]
    amounts = [f"{step.amounts[each.name]} {each.words[0]}" for each in own.choice if each.amount]
    verb = "Атакую" if own is rules.book.main_action else (own.words or [own.example])[0]
    return " ".join([verb, " и ".join(inflect(name, "acc") for name in step.targets), *amounts])


def declared(file, turns):
    """Posts in a player's words; a ruling for each extra action, and for each step under the tactical rules."""
    rules, posts, rulings = ruleset_of(file), [], []
    for turn in turns:
        steps = [step for number in sorted(turn.parts) for step in turn.parts[number].steps]
        if rules.templates != "tactical" and steps:
            own = [step for step in turn.parts[1].steps if step.action not in rules.book.answers]
            text = ". Затем ".join(in_words(rules, step) for step in own)
            posts.append({"id": turn.actor, "character": turn.actor, "master_message": text})
        for number, step in enumerate(steps, 1):
            if rules.templates == "tactical" or number > len(turn.parts[1].steps):
                how = {"action": step.action, "target": step.target, "step": number}
                rulings.append({"kind": "declare", "actor": turn.actor} | how)
            rulings += [ruling.as_json() | {"step": number} for ruling in step.entered]
    return {"posts": posts, "rulings": rulings}


def waiting(orders):
    return [(order.actor, order.carried.action, order.carried.target) for order in orders]


@pytest.mark.parametrize("name", FIGHTS)
def test_each_round_of_a_fight_is_the_resolved_one(name):
    start = FIGHTS[name]
    simulation, changes = Simulation(start), 0
    for seed in range(3):
        real = start.as_json() | {"dice": "roundkeeper"}
        for scene, played in islice(simulation.rounds(str(seed)), 6):
            real |= {"seed": scene.file.seed, **declared(start, played.turns)}
            outcome = resolve(RoundFile.parse(real))
            assert [one.as_json() for one in played.fighters.values()] == outcome.fighters, real
            assert (played.finished, played.winner) == (outcome.finished, outcome.winner)
            changes += played.fighters != scene.fighters
            if played.finished:
                break
            assert waiting(played.orders) == waiting(outcome.next_orders)
            after = outcome.as_json()
            real |= {"fighters": after["fighters"], "orders": after["next_orders"], "last_round": after["declarations"]}
            real["round"] += 1
    assert changes >= 4

"""What players may know of a round, by allow-list: no NPC's figures, and nothing of a hidden fighter."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from roundkeeper_resolver.records.outcomes import Event, TraceLine
from roundkeeper_resolver.records.rulings import Join, Ruling
from roundkeeper_resolver.rulesets.tactical.mechanics.battle import Battle, Combatant
from roundkeeper_resolver.rulesets.tactical.sheet.fighter import TacticalFighter
from roundkeeper_resolver.rulesets.tactical.sheet.options import TacticalOptions
from roundkeeper_resolver.rulesets.tactical.steps import HOSTILE, Step
from roundkeeper_resolver.rulesets.views import public_rulings

# What a fighter does, and the parameters of it that are public.
_DEEDS: Mapping[str, tuple[str, ...]] = {
    **dict.fromkeys(("pass", "aim", "soften", "leave_cover", "pinned", "held", "under_fire", "forfeit"), ()),
    **dict.fromkeys(("swap", "unjam"), ("weapon",)),
    **dict.fromkeys(("cover", "take_cover"), ("grade",)),
    **dict.fromkeys(("suppress", "coordinate", "wasted"), ("targets",)),
    "move": ("sprint", "back", "targets", "position"),
    "attack": ("mode", "weapon", "targets"),
    "manoeuvre": ("action", "targets"),
    "entered": ("action", "targets", "success"),
}
# What comes of it. The event's actor is the one to whom it happens.
_EFFECTS: Mapping[str, tuple[str, ...]] = {
    **dict.fromkeys(("miss", "blocked", "dodged", "unhurt", "falls", "escaped", "awaits_roll"), ()),
    **dict.fromkeys(("resists", "grappled", "unbalanced", "jam"), ()),
    "told": ("text",),  # the GM's public words
    "disarmed": ("weapon",),
    "hurt": ("damage", "halvings"),
}
_NEED_A_TARGET = frozenset({"suppress", "coordinate", "wasted", "attack", "manoeuvre"})
_FELT_WHOEVER_CAUSED_IT = frozenset({"hurt", "falls", "grappled", "unbalanced", "disarmed"})
# What the GM's correction of a player's character may show.
_OPEN_FIELDS = frozenset({"hp", "cover", "position", "jammed", "off_balance", "out"})
_SUMS = frozenset({"check", "defense", "save", "damage", "tie"})


class Audience:
    def __init__(self, fighters: Iterable[TacticalFighter], options: TacticalOptions) -> None:
        self.options = options
        self.visible = {fighter.name: fighter for fighter in fighters if options.show_hidden or not fighter.hidden}

    def knows_figures_of(self, name: str) -> bool:
        return self.options.show_npc_figures or not self.visible[name].npc

    def fighters(self) -> list[dict[str, Any]]:
        return [self._row(fighter) for fighter in self.visible.values()]

    def story(self, battle: Battle) -> list[Event]:
        """An event for each turn and explosion, which holds what happened in it. A hidden fighter's is `unseen`."""
        parts: list[tuple[Event, list[dict[str, Any]]]] = []
        for event in battle.story:
            if event.code in ("turn", "blast"):
                parts.append((event if event.actor in self.visible else Event(code="unseen"), []))
            elif parts[-1][0].code != "unseen" or event.code in _FELT_WHOEVER_CAUSED_IT:
                parts[-1][1].extend(self._told(event))
        return [
            Event(
                code=opening.code, actor=opening.actor, params={"weapon": opening.params.get("weapon"), "events": told}
            )
            for opening, told in parts
            if told
        ]

    def sums(self, battle: Battle) -> list[TraceLine]:
        """A sum about an NPC gives its figures away, so sums are shown only together with those."""
        if not self.options.show_npc_figures:
            return []
        return [
            line.model_copy(update={"post": None})
            for line in battle.lines
            if line.code in _SUMS
            and all(
                name in self.visible for name in (line.actor, *map(line.params.get, ("target", "attacker"))) if name
            )
        ]

    def rulings(self, rulings: Sequence[Ruling]) -> list[Event]:
        """Of an NPC only its arrival is told: the GM's orders to it are no news, and their corrections are secret."""
        players = {name for name, fighter in self.visible.items() if not fighter.npc}
        return [
            event
            for ruling in rulings
            for event in public_rulings([ruling], self.visible if isinstance(ruling, Join) else players, _OPEN_FIELDS)
        ]

    def debt(self, fighter: Combatant) -> Event:
        """It asks for the weapon's full dice, and names no hidden attacker and no target."""
        debts = fighter.cup.debts
        attackers = Counter(debt.attacker for debt in debts if debt.purpose == "defense")
        params = {
            "own": [
                {"purpose": debt.purpose, "dice": debt.dice, "more": debt.more}
                for debt in debts
                if debt.purpose != "defense"
            ],
            "defenses": attackers.total(),
            "attackers": [name for name in attackers if name in self.visible],
            "unnamed": any(name not in self.visible for name in attackers),
        }
        return Event(code="rolls", actor=fighter.name, params=params)

    def announced(self, turns: Mapping[str, Sequence[Step]]) -> list[Event]:
        """The NPCs' attacks as they were read, never in the GM's words. Those who do the same are told together."""
        alike: dict[tuple[str, tuple[str, ...]], list[str]] = {}
        for name, step in self._attacks(turns):
            if targets := tuple(target for target in step.targets if target in self.visible):
                alike.setdefault((step.action, targets), []).append(name)
        return [
            Event(code="attack", actor=names[0], params={"actors": names, "action": action, "targets": list(targets)})
            for (action, targets), names in alike.items()
        ]

    def _attacks(self, turns: Mapping[str, Sequence[Step]]) -> Iterator[tuple[str, Step]]:
        for name, steps in turns.items():
            fighter = self.visible.get(name)
            if fighter and fighter.npc and not fighter.out:
                sure = (step for step in steps if not (step.fault or step.voided or step.only_if_fallen))
                yield from ((name, step) for step in sure if step.action in HOSTILE)

    def _told(self, event: Event) -> Iterator[dict[str, Any]]:
        part, allowed = ("deed", _DEEDS) if event.code in _DEEDS else ("effect", _EFFECTS)
        if event.code not in allowed or event.actor not in self.visible:
            return
        params = {key: event.params[key] for key in allowed[event.code]}
        if "targets" in params:
            params["targets"] = [name for name in params["targets"] if name in self.visible]
        if event.code == "hurt" and not self.knows_figures_of(event.actor):
            if event.params["falls"]:
                return
            params = {"damage": None, "halvings": []}  # the player's own dice would tell the soak
        if event.code not in _NEED_A_TARGET or params["targets"]:
            yield {"part": part, "code": event.code, "actor": event.actor, "params": params}

    def _row(self, fighter: TacticalFighter) -> dict[str, Any]:
        known = self.knows_figures_of(fighter.name)
        return {
            "name": fighter.name,
            "side": fighter.side or "",
            "npc": fighter.npc,
            "out": fighter.out,
            "wounds": _wounds(fighter),
            "hp": fighter.hp if known else None,
            "max_hp": fighter.max_hp if known else None,
            "difficulty": fighter.difficulty if known else None,
            "soak": fighter.soak if known else None,
            "position": fighter.position,
            "cover": fighter.cover,
            "exposed": fighter.exposed,
            "weapon": fighter.weapons[0].name if fighter.weapons else None,
            "jammed": fighter.jammed,
            "grappled": fighter.grappled_by is not None,
            "grappled_by": fighter.grappled_by if fighter.grappled_by in self.visible else None,
            "off_balance": fighter.off_balance,
        }


def _wounds(fighter: TacticalFighter) -> str:
    left = fighter.hp / (fighter.max_hp or 1)
    return "none" if left >= 1 else "light" if left > 2 / 3 else "serious" if left > 1 / 3 else "grave"

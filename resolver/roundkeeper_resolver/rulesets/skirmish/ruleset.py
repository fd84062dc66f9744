"""The skirmish rules as the resolver sees them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from roundkeeper_resolver.records.outcomes import Outcome, WaitingView
from roundkeeper_resolver.rulesets.skirmish.fight import Fight
from roundkeeper_resolver.rulesets.skirmish.posted import posted_turn
from roundkeeper_resolver.rulesets.skirmish.public import public_view, shown_fighters
from roundkeeper_resolver.rulesets.skirmish.ruled import apply_rulings
from roundkeeper_resolver.rulesets.skirmish.sheet import Skirmisher, SkirmishOptions, SkirmishScene

COLUMNS = {
    "coolness": ("Крутизна", "Уровень крутизны", "Крутость", "Coolness"),
    "weapon": ("Оружие", "Мощность оружия", "Weapon"),
    "armor": ("Броня", "Доспех", "Armor", "Armour"),
}


class Skirmish:
    fighter = Skirmisher
    options = SkirmishOptions
    columns: Mapping[str, tuple[str, ...]] = COLUMNS
    actions: tuple[str, ...] = ("attack", "assist", "pickup", "pass")

    def play(self, scene: SkirmishScene) -> Outcome:
        turns = [posted_turn(scene, name) for name in scene.fighters]
        for turn in turns:
            apply_rulings(scene, turn)
        ledger = Fight(scene, turns).play()
        public = public_view(scene, ledger)
        places = {name: place for place, name in enumerate(scene.fighters)}
        return Outcome(
            declarations=sorted(ledger.declarations, key=lambda each: places[each.actor]),
            findings=sorted(ledger.findings, key=lambda each: places[each.actor or ""]),
            fighters=[fighter.as_json() for fighter in ledger.fighters.values()],
            waiting_for=sorted([*ledger.undeclared, *ledger.raging], key=places.__getitem__),
            finished=public.finished,
            winner=public.winner,
            trace=ledger.sums,
            says_more=list(dict.fromkeys(post for turn in turns for post in turn.says_more)),
            public=public,
            waiting=WaitingView(round=scene.file.round, names=public.names, awaited=ledger.undeclared),
        )

    def meanings(self, scene: SkirmishScene) -> Callable[[str], str]:
        return lambda actor: posted_turn(scene, actor).gist

    def public_fighters(self, fighters: Sequence[Skirmisher], options: SkirmishOptions) -> list[dict[str, Any]]:
        return shown_fighters(fighters)

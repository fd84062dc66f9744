"""A played battle as an outcome."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from roundkeeper_resolver.records.outcomes import Event, Finding, Outcome, PublicView, WaitingView
from roundkeeper_resolver.records.readings import ReadStep
from roundkeeper_resolver.records.rounds import Declaration, Order
from roundkeeper_resolver.records.rulings import Announce, Leave
from roundkeeper_resolver.rulesets.findings import flag
from roundkeeper_resolver.rulesets.tactical.findings import about_turn, missing_roll
from roundkeeper_resolver.rulesets.tactical.hidden import kept_from_players, with_hidden_targets
from roundkeeper_resolver.rulesets.tactical.mechanics.battle import Battle, Combatant
from roundkeeper_resolver.rulesets.tactical.public import Audience
from roundkeeper_resolver.rulesets.tactical.sheet.fighter import TacticalFighter
from roundkeeper_resolver.rulesets.tactical.steps import FOR_THE_GM, Step, steps_of
from roundkeeper_resolver.rulesets.tactical.story import story_of
from roundkeeper_resolver.rulesets.tactical.turns import TacticalScene, TacticalTurns
from roundkeeper_resolver.rulesets.views import name_forms
from roundkeeper_resolver.turns.orders import Orders
from roundkeeper_resolver.turns.quotes import read_step
from roundkeeper_resolver.turns.table import Table
from roundkeeper_resolver.turns.turn import Turn


def outcome_of(
    rules: TacticalTurns,
    table: Table,
    turns: Mapping[str, Turn],
    battle: Battle,
    audience: Audience,
    end: tuple[bool, str | None],
) -> Outcome:
    """`audience` knows the fighters as the round has left them. `end`: whether the fight is over, and who has won."""
    scene, fighters = rules.scene, battle.fighters
    after = {name: fighter.now for name, fighter in fighters.items()}
    # Until the summary is out, players know only the fighters whom they saw at the round's start.
    so_far, departed = Audience(scene.fighters.values(), scene.options), _departed(scene)
    debts = {name: so_far.debt(fighter) for name, fighter in fighters.items() if fighter.dice.debts}
    owed = {name: missing_roll(fighters[name], debt, scene.posts[name]) for name, debt in debts.items()}
    findings: list[Finding] = []
    for name, fighter in fighters.items():
        findings += with_hidden_targets(about_turn(fighter, turns[name], rules, table), fighter, table.orders.texts)
    findings = [kept_from_players(each, so_far.unseen) for each in (*findings, *battle.additions.findings())]
    undeclared = {name: None for name, fighter in fighters.items() if _has_not_declared(fighter)}
    texts = {
        each.actor: each.text for each in scene.rulings if isinstance(each, Announce) and not after[each.actor].out
    }
    declarations = [row for name, fighter in fighters.items() for row in _declarations(fighter, turns[name])]
    next_file = scene.file.model_copy(update={"last_round": declarations})
    next_orders = Table(
        rules.in_scene(replace(scene, fighters=after, readings={}, file=next_file)), refers=False
    ).orders
    next_turns = {name: steps_of(next_orders.read(text, name).steps) for name, text in texts.items()}
    finished, winner = end
    return Outcome(
        declarations=declarations,
        findings=[
            finding if finding.actor in so_far.visible else finding.model_copy(update={"secret": True})
            for finding in (*findings, *owed.values(), *_unclear_announcements(next_turns, texts, next_orders))
        ],
        fighters=[fighter.as_json() for fighter in after.values()],
        waiting_for=[name for name in fighters if name in undeclared or name in debts],
        finished=finished,
        winner=winner,
        trace=battle.lines,
        next_orders=[Order(actor=name, text=texts[name]) for name, steps in next_turns.items() if steps],
        says_more=list(dict.fromkeys([*table.orders.unread_posts, *(p for t in turns.values() for p in t.says_more)])),
        to_the_gm=[post for turn in turns.values() for post in turn.to_the_gm],
        must_settle=[owed[name].id for name in debts if _owes_an_answer(fighters[name])],
        steps=list(_read_steps(declarations, battle, turns, rules)),
        public=PublicView(
            round=scene.file.round,
            names=name_forms([*audience.visible.values(), *departed]),
            fighters=audience.fighters(),
            events=story_of(battle, audience, scene.file.round),
            rejected=list(_rejected(findings, audience)),
            sums=audience.sums(battle),
            rulings=audience.rulings(battle, scene.rulings, departed),
            announced=audience.announced(next_turns),
            finished=finished,
            winner=winner,
        ),
        waiting=_waiting(scene.file.round, so_far, turns, list(undeclared), debts),
    )


def _owes_an_answer(fighter: Combatant) -> bool:
    return any(debt.purpose in ("defense", "answer") for debt in fighter.dice.debts)


def _has_not_declared(fighter: Combatant) -> bool:
    if fighter.start.out or fighter.start.absent or fighter.is_excused:
        return False
    counted = (
        act
        for act in fighter.acts
        if act.accepted or act.step.voided or act.result == "awaits_roll" or act.is_refused_for_the_hidden
    )
    return all(act.step.action in ("go_after", "go_before") for act in counted)


def _declarations(fighter: Combatant, turn: Turn) -> Iterator[Declaration]:
    for act, step in zip(fighter.acts, turn.part().steps, strict=True):
        yield Declaration(
            actor=fighter.name,
            action=act.step.action,
            target=next(iter(act.targets), None),
            targets=list(act.targets),
            accepted=act.accepted and not fighter.start.out,
            post=act.step.source.post,
            result=None if fighter.start.out or act.result == "rejected" else act.result,
            choices=sorted(step.choices),
            amounts=dict(step.amounts),
            things={kind: list(names) for kind, names in step.things.items()},
        )


def _read_steps(
    declarations: Sequence[Declaration], battle: Battle, turns: Mapping[str, Turn], rules: TacticalTurns
) -> Iterator[ReadStep]:
    acts = (act for fighter in battle.fighters.values() for act in fighter.acts)
    for one, act in zip(declarations, acts, strict=True):
        step = turns[one.actor].part().steps[act.number - 1]
        played = {"actor": one.actor, "action": one.action, "accepted": one.accepted, "result": one.result}
        yield read_step(step, **played, number=act.number, aim=rules.aim_of(act.step), reach=act.reach)


def _rejected(findings: Sequence[Finding], audience: Audience) -> Iterator[Event]:
    """Only a player's, and only by their kind."""
    told = (each for each in findings if each.code != "formula_failed" and not each.params.get("of_the_hidden"))
    errors = ((each.code, each.actor) for each in told if each.severity == "error")
    for code, name in dict.fromkeys(errors):
        if name in audience.visible and not audience.visible[name].npc:
            yield Event(code=code, actor=name, params={"title": ""} if code == "target_not_fallen" else {})


def _unclear_announcements(
    turns: Mapping[str, Sequence[Step]], texts: Mapping[str, str], orders: Orders
) -> Iterator[Finding]:
    """Once for each text that the summary cannot tell in full."""
    told = {texts[name] for name, steps in turns.items() if steps}
    unclear = {
        texts[name]: name
        for name, steps in reversed(list(turns.items()))
        if texts[name] not in told
        or not orders.takes_orders(name)
        or any(step.fault or step.action in FOR_THE_GM for step in steps)
    }
    for text, name in unclear.items():
        yield flag("unclear_announcement", name, key=text, severity="warning", evidence=text)


def _departed(scene: TacticalScene) -> list[TacticalFighter]:
    """Those whom the GM took out of the fight, of the fighters whom players saw in the last round."""
    names = {ruling.actor for ruling in scene.rulings if isinstance(ruling, Leave)} - scene.fighters.keys()
    known = TacticalFighter.model_fields  # a rulebook may add others
    rows = ({key: row[key] for key in row.keys() & known} for row in (scene.file.fighters if names else ()))
    listed = map(TacticalFighter.parse, rows)
    return list(Audience((each for each in listed if each.name in names), scene.options).visible.values())


def _waiting(
    number: int, audience: Audience, turns: Mapping[str, Turn], undeclared: list[str], debts: Mapping[str, Event]
) -> WaitingView:
    return WaitingView(
        round=number,
        names=name_forms(audience.visible.values()),
        awaited=[name for name in undeclared if name in audience.visible and not audience.visible[name].npc],
        debts=[debt for name, debt in debts.items() if name in audience.visible],
        announced=audience.announced({name: steps_of(turn.part().steps) for name, turn in turns.items()}),
    )

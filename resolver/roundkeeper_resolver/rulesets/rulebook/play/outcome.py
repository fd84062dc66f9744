"""A played round as an outcome."""

from collections.abc import Iterator

from roundkeeper_resolver.records.outcomes import Event, Finding, Outcome, WaitingView
from roundkeeper_resolver.records.rounds import Order
from roundkeeper_resolver.records.rulings import Draw, Ruling, Void
from roundkeeper_resolver.rulesets.findings import flag
from roundkeeper_resolver.rulesets.rulebook.debts import Debt
from roundkeeper_resolver.rulesets.rulebook.play.ending import ending, sides_by_result
from roundkeeper_resolver.rulesets.rulebook.play.public import public_view
from roundkeeper_resolver.rulesets.rulebook.play.read_steps import read_steps
from roundkeeper_resolver.rulesets.rulebook.play.round import Round
from roundkeeper_resolver.turns.rolls import roll_line


def outcome_of(game: Round) -> Outcome:
    scene, state = game.scene, game.state
    after = [fighter.model_copy(update=state.fields(name)) for name, fighter in scene.fighters.items()]
    if state.names:
        with game.guarded(state.names[0]):
            sides_by_result(state)
    finished, winner = end = ending(state)
    game.unanswered = [(name, attack) for name, attack in game.unanswered if state.stands(attack.target)]
    public, debts = public_view(game, after, end), _debts(game)
    places = {name: place for place, name in enumerate(scene.fighters)}
    reports = game.reports if game.book.by_posts else sorted(game.reports, key=lambda report: places[report.actor])
    findings = [*(each for report in reports for each in report.findings), *game.story.findings]
    findings += _missing_rolls(game, debts)
    silent = {report.actor for report in reports if report.undeclared}
    answering = {attack.target for _, attack in game.unanswered if not finished}
    owing = {debt.fighter for report in reports if not report.lapsed for debt in report.debts}
    waiting = silent | answering | owing | {report.actor for report in reports if report.owes_extra}
    to_the_gm = [post for turn in game.turns for post in turn.to_the_gm]
    says_more = [*game.table.orders.unread_posts, *(post for turn in game.turns for post in turn.says_more)]
    return Outcome(
        declarations=[each.declaration for report in reports for each in report.declarations],
        findings=sorted(findings, key=lambda finding: places.get(finding.actor or "", 0)),
        fighters=[fighter.as_json() for fighter in after],
        waiting_for=sorted(waiting, key=places.__getitem__),
        finished=finished,
        winner=winner,
        trace=[line for line, _ in game.story.lines],
        next_orders=[] if finished else list(carried_orders(game)),
        says_more=list(
            dict.fromkeys(says_more if game.book.npcs else says_more[len(game.table.orders.unread_posts) :])
        ),
        to_the_gm=[*to_the_gm, *game.for_the_gm],
        steps=[step for report in reports for step in read_steps(report)],
        public=public,
        waiting=WaitingView(
            round=scene.file.round,
            names=public.names,
            awaited=[name for name in places if name in silent | (answering - owing) and not game.rules.is_npc(name)],
            debts=[_told(name, own) for name, own in debts.items() if name in owing],
        ),
    )


def _debts(game: Round) -> dict[str, list[Debt]]:
    debts: dict[str, list[Debt]] = {}
    for debt in (debt for report in game.reports for debt in report.debts):
        debts.setdefault(debt.fighter, []).append(debt)
    return debts


def _told(name: str, debts: list[Debt], *, unfit: bool = False) -> Event:
    rolls = [{"dice": debt.dice, "title": debt.title, "more": debt.more} for debt in debts]
    return Event(code="dice", actor=name, params={"rolls": rolls, "unfit": unfit})


def _missing_rolls(game: Round, debts: dict[str, list[Debt]]) -> Iterator[Finding]:
    """One finding for all that a fighter owes, since one ruling settles it all."""
    for name, own in debts.items():
        rolls = [roll for turn in game.turns if turn.actor == name for roll in turn.rolls]
        unfit = [roll_line(roll.roll) for roll in rolls if not roll.faces]
        report = next(each for each in game.reports if own[0] in each.debts)
        waits = next((each.move.said.source.post for each in report.declarations if each.result == "awaits_roll"), None)
        posts = game.scene.posts[name]
        post = waits if report.actor == name and waits else posts[-1].id if posts else None
        fixes: list[Ruling] = [Draw(actor=name), Draw(actor=name, how="fail"), Draw(actor=name, how="waive")]
        if report.actor == name and game.book.by_posts:
            fixes[-1:] = [fixes[-1], Void(actor=name, post=post)]
        debt = _told(name, own, unfit=bool(unfit)).as_json()
        yield flag("missing_roll", name, post, evidence="; ".join(unfit), fixes=fixes, debt=debt)


def carried_orders(game: Round) -> Iterator[Order]:
    """The attacks that a fighter who stands has yet to answer."""
    for name, attack in (each for each in game.unanswered if game.state.stands(each[1].target)):
        action = game.book.action_named.get(attack.action)
        yield Order(actor=name, text=f"{action.label if action else attack.action} → {attack.target}", carried=attack)

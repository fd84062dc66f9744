"""What is wrong with a step of a turn (D1 to D7), and the rulings that would mend it."""

from collections.abc import Iterator
from typing import Any

from roundkeeper_resolver.bbcode import own_words
from roundkeeper_resolver.records.outcomes import Finding
from roundkeeper_resolver.records.rulings import Accept, Alias, Declare, Draw, Redeclare, Ruling, Void
from roundkeeper_resolver.rulesets.findings import flag
from roundkeeper_resolver.rulesets.rolls import roll_line
from roundkeeper_resolver.rulesets.skirmish.claims import Claim
from roundkeeper_resolver.rulesets.skirmish.posted import is_d10
from roundkeeper_resolver.rulesets.skirmish.sheet import SkirmishScene
from roundkeeper_resolver.rulesets.skirmish.targets import Suggester, natural_action, target_fault
from roundkeeper_resolver.rulesets.skirmish.turn import Throw, Turn

_MOST_CANDIDATES = 10
_LONGEST_ALIAS = 200


class Inspector:
    def __init__(self, scene: SkirmishScene) -> None:
        self._scene = scene
        self.suggester = Suggester(scene)

    def fault(self, turn: Turn, number: int) -> Finding | None:
        """The most specific reason why the step's words cannot stand."""
        actor, claim = self._scene.fighters[turn.actor], turn.step(number).claim
        if claim is None:
            return self._unspoken(turn)
        if actor.out:
            return self._found("actor_out", turn, number, claim, [])
        if number > 1 and not claim.may_attack:
            return self._unaimed("multiple_actions", turn, number, claim)
        if claim.fault or claim.lacks_target:
            return self._unaimed(claim.fault or "missing_target", turn, number, claim)
        if claim.target is None or claim.action == "pass":
            return None
        target = self._scene.fighters[claim.target]
        if claim.action is None and number == 1 and natural_action(actor, target) != "attack":
            return self._undeclared(turn, claim)
        code = target_fault(claim.action or "attack", actor, target)
        return self._misaimed(code, turn, number, claim) if code else None

    def unrolled(self, turn: Turn) -> Finding:
        """D5: an attack needs one roll of one d10."""
        fixes: list[Ruling] = [Draw(actor=turn.actor), Draw(actor=turn.actor, how="fail"), Void(actor=turn.actor)]
        if turn.bad_throws:
            return _bad_throw(turn, turn.bad_throws[-1], fixes)
        claim = turn.step(1).claim or Claim()
        return flag("missing_roll", turn.actor, claim.post, evidence=claim.text, fixes=fixes)

    def afterthoughts(self, turn: Turn, number: int) -> Iterator[Finding]:
        """D7: whatever was said after the roll is shown to the GM, whether it counted or not."""
        step = turn.step(number)
        if step.claim and step.unaimed:
            yield _changed(turn, number, step.unaimed, step.claim, [_void(turn, number)], supplied=True)
        if step.claim and step.ignored:
            fixes: list[Ruling] = [] if step.ignored.fault else [Accept(actor=turn.actor, post=step.ignored.post)]
            yield _changed(turn, number, step.claim, step.ignored, [*fixes, _void(turn, number)], supplied=False)

    def _unspoken(self, turn: Turn) -> Finding | None:
        if self._scene.fighters[turn.actor].out:
            throws = turn.bad_throws
            return flag("actor_out", turn.actor, throws[0].post, evidence=roll_line(throws[0].roll)) if throws else None
        if turn.bad_throws:
            return _bad_throw(turn, turn.bad_throws[-1], [Void(actor=turn.actor)])
        if turn.last_post is None:
            return None
        message = own_words(turn.last_post.master_message).text
        return self._undeclared(turn, Claim(post=turn.last_post.id, text=message, quote=message))

    def _undeclared(self, turn: Turn, claim: Claim) -> Finding:
        suggested = self.suggester.suggest(self._scene.fighters[turn.actor], None, filter(None, [claim.target]))
        fixes = [*declares(turn, 1, suggested), Declare(actor=turn.actor, action="pass")]
        return self._found("missing_declaration", turn, 1, claim, fixes)

    def _unaimed(self, code: str, turn: Turn, number: int, claim: Claim) -> Finding:
        action = "attack" if number > 1 else claim.action if claim.lacks_target else None
        suggested = self.suggester.suggest(self._scene.fighters[turn.actor], action, claim.candidates)
        names = [name for _, name in suggested]
        fixes: list[Ruling] = [*self._acceptance(turn, number), *declares(turn, number, suggested)]
        if claim.word and claim.word.strip() and len(claim.word) <= _LONGEST_ALIAS and claim.lacks_target:
            fixes += [Alias(actor=name, word=claim.word) for name in names]
        if code not in ("missing_target", "unknown_target"):
            names = list(claim.candidates[:_MOST_CANDIDATES])
        locked = turn.step(number).throw is not None and not claim.lacks_target
        return self._found(code, turn, number, claim, [*fixes, _void(turn, number)], candidates=names, locked=locked)

    def _misaimed(self, code: str, turn: Turn, number: int, claim: Claim) -> Finding:
        throw = turn.step(number).throw
        suggested = self.suggester.suggest(self._scene.fighters[turn.actor], claim.action or "attack")
        fixes: list[Ruling] = [*self._acceptance(turn, number), _void(turn, number), *declares(turn, number, suggested)]
        if throw and number == 1:
            fixes.append(Redeclare(actor=turn.actor, post=self._scene.posts[turn.actor][-1].id))
        return self._found(code, turn, number, claim, fixes, target=claim.target, locked=throw is not None)

    def _acceptance(self, turn: Turn, number: int) -> list[Ruling]:
        later = turn.step(number).ignored
        return [Accept(actor=turn.actor, post=later.post)] if later and not later.fault else []

    def _found(self, code: str, turn: Turn, number: int, claim: Claim, fixes: list[Ruling], **params: Any) -> Finding:
        return flag(
            code,
            turn.actor,
            claim.post,
            key=number,
            severity="error",
            evidence=claim.quote if code in ("unknown_target", "ambiguous_target") else claim.text,
            field=claim.field,
            span=claim.span,
            fixes=fixes,
            secret=number > 1,
            bonus=number > 1,
            rolled=turn.step(number).throw is not None,
            **params,
        )


def declares(turn: Turn, number: int, suggested: list[tuple[str, str]]) -> list[Ruling]:
    step = number if number > 1 else None
    return [Declare(actor=turn.actor, action=action, target=target, step=step) for action, target in suggested]


def impossible_rolls(turn: Turn) -> Iterator[Finding]:
    """A wrong die that was mended is forgotten. A d10 that no face fits is not, since it was rolled again."""
    for throw in turn.bad_throws:
        if is_d10(throw.roll):
            evidence = roll_line(throw.roll)
            yield flag("impossible_roll", turn.actor, throw.post, severity="warning", evidence=evidence, secret=True)
            return


def _void(turn: Turn, number: int) -> Void:
    return Void(actor=turn.actor, step=number if number > 1 else None)


def _bad_throw(turn: Turn, throw: Throw, fixes: list[Ruling]) -> Finding:
    code = "impossible_roll" if is_d10(throw.roll) else "wrong_die"
    return flag(code, turn.actor, throw.post, key="unmended", evidence=roll_line(throw.roll), fixes=fixes)


def _changed(turn: Turn, number: int, before: Claim, after: Claim, fixes: list[Ruling], *, supplied: bool) -> Finding:
    return flag(
        "changed_after_roll",
        turn.actor,
        after.post,
        key=(number, after.gist),
        evidence=after.text,
        field=after.field,
        span=after.span,
        fixes=[Accept(actor=turn.actor, post=after.post), *fixes] if supplied else fixes,
        secret=number > 1,
        bonus=number > 1,
        supplied=supplied,
        before=before.text,
        after=after.text,
    )

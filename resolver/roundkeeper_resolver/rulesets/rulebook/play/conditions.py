"""Whether a move whose words are sound can be made at this moment: its amounts, its condition and its cost."""

import re

from roundkeeper_resolver.reading.steps import ALL
from roundkeeper_resolver.records.outcomes import Finding
from roundkeeper_resolver.records.rulings import Declare, Ruling, Void
from roundkeeper_resolver.rulesets.rulebook.book import PASS, Action, Choice, FighterField
from roundkeeper_resolver.rulesets.rulebook.effects.performer import costs_of
from roundkeeper_resolver.rulesets.rulebook.effects.scope import Basis, Scope
from roundkeeper_resolver.rulesets.rulebook.effects.story import worded
from roundkeeper_resolver.rulesets.rulebook.formulas.values import number
from roundkeeper_resolver.rulesets.rulebook.names import names_of
from roundkeeper_resolver.rulesets.rulebook.play.faults import Inspector
from roundkeeper_resolver.rulesets.rulebook.play.moves import Move


def refusal(move: Move, action: Action, scope: Scope, inspector: Inspector) -> Finding | None:
    """It also gives `scope` the move's choices. Raises FormulaError."""
    if not (action.choice or action.only_if or action.cost):
        return None
    for choice in action.choice:
        if not choice.amount:
            scope.choices[choice.name] = choice.name in move.said.choices
            continue
        least, most = bounds_of(choice, scope)
        amount = move.said.amounts.get(choice.name, None if _has_a_stray_number(move) else choice.default)
        amount = most if amount == ALL else amount
        if amount is None or (least is not None and amount < least) or (most is not None and amount > most):
            word = choice.words[0] if choice.words else choice.label
            return inspector.found("wrong_amount", move, _fixes(move), word=word, amount=amount, least=least, most=most)
        scope.choices[choice.name] = amount
    for aimed in [scope.branch(target=target) for target in scope.targets] or [scope]:
        if action.only_if and not aimed.value(action.only_if.tree):
            saying = worded(action.otherwise, aimed, public=True) if action.otherwise else None
            return inspector.misaimed(action.refusal, move, aimed.target, saying=saying)
    if lacking := unpaid(action, scope, {}):
        return inspector.found("cannot_afford", move, _fixes(move), **lacking, locked=move.part.roll is not None)
    return None


def _fixes(move: Move) -> list[Ruling]:
    return [Void(**move.ruling), Declare(**move.ruling, action=PASS)]


def bounds_of(choice: Choice, scope: Scope) -> tuple[int | None, int | None]:
    least, most = (int(number(scope.value(bound.tree))) if bound else None for bound in (choice.min, choice.max))
    return least, most


def _has_a_stray_number(move: Move) -> bool:
    """«Щит на 3» may well give the amount, so the default is not taken for it."""
    words = move.said.source.words
    for name in move.said.targets:
        words = (
            re.sub(rf"(?<!\d){digits[0]}(?!\d)", "", words, count=1) if (digits := re.search(r"\d+", name)) else words
        )
    return not move.said.amounts and bool(re.search(r"(?<![\w/+-])\d+(?![\w/])", words))


def unpaid(action: Action, scope: Scope, prices: dict[str, int]) -> dict[str, object]:
    """A cost must not take a field below its `min`, or else below 0. It is added to `prices`, by field."""
    for effect in costs_of(action, scope):
        meaning = names_of(scope.state.book).meanings.get(effect.subject.key)
        field = meaning.entry if meaning else None
        key = meaning.name if meaning else scope.own_field(effect.subject, scope.me)
        if key is None:
            continue
        prices[key] = prices.get(key, 0) + number(scope.value(effect.tree))
        least = number(scope.value(field.min.tree)) if isinstance(field, FighterField) and field.min else 0
        left = number(scope.state.latest(scope.me, key)) - least
        if prices[key] > max(left, 0):
            is_secret = bool(scope.work_out(effect.subject).basis & Basis.SECRET)
            return {
                "is_secret": is_secret,
                "what": scope.label(effect.subject),
                "price": int(prices[key]),
                "left": int(max(left, 0)),
            }
    return {}

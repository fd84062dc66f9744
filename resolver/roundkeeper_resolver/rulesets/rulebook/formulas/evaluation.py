"""Turns a formula into a function that works it out. It has no loops, and its work is counted against a limit."""

import operator
from collections.abc import Callable, Sequence
from typing import Generic, Protocol, TypeVar

from roundkeeper_resolver.rulesets.rulebook.debts import Debt, OwedError
from roundkeeper_resolver.rulesets.rulebook.formulas.functions import FUNCTIONS, IF, Roller
from roundkeeper_resolver.rulesets.rulebook.formulas.tree import (
    Arithmetic,
    Call,
    Comparison,
    Constant,
    DiceTerm,
    Logic,
    Name,
    Node,
    Unary,
)
from roundkeeper_resolver.rulesets.rulebook.formulas.values import (
    LARGEST,
    FormulaError,
    Rolled,
    Value,
    number,
    require_dice,
    same,
)

_SIGNS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


class Context(Roller, Protocol):
    """What a formula's tables and dice mean."""

    values: dict[Node, Value]  # of each term that was needed

    def table(self, call: Call, keys: Sequence[Value]) -> Value: ...

    def spend(self, terms: int) -> None:
        """Raises FormulaError once too much has been worked out."""


C = TypeVar("C", bound=Context)
Compiled = Callable[[C], Value]


class Compiler(Generic[C]):
    def __init__(self, reader: Callable[[Name, Compiled[C] | None], Compiled[C]], *, quiet: bool) -> None:
        """`reader` compiles a name, given its owner. `quiet`: the terms are neither noted nor counted one by one."""
        self._reader, self._quiet = reader, quiet

    def of(self, node: Node) -> Compiled[C]:
        bare = self._bare(node)

        def noted(context: C) -> Value:
            context.values[node] = value = bare(context)
            context.spend(len(value) + 1 if isinstance(value, list) else 1)
            return value

        return bare if self._quiet else noted

    def _bare(self, node: Node) -> Compiled[C]:
        parts = [self.of(child) for child in node.children()]
        match node:
            case Name():
                return self._reader(node, next(iter(parts), None))
            case Constant(value=value):
                return lambda _: value
            case Arithmetic():
                return (_sum if node.signs[0] in "+-" else _product)(parts, node.signs)
            case Comparison():
                return _comparison(parts, node.signs)
            case Logic():
                return _logic(parts, decided_by=node.signs[0] == "or")
            case Unary(sign="not"):
                return lambda context: not parts[0](context)
            case Unary():
                return lambda context: -number(parts[0](context))
            case DiceTerm(Constant(int(count)), Constant(int(sides))) if self._quiet and count > 0:
                return lambda context: context.roll(count, sides)  # the parser has checked them
            case DiceTerm():
                return _dice(*parts)
        assert isinstance(node, Call)
        return _call(node, parts)


def debts_of(formula: Compiled[C], context: C) -> tuple[Debt, ...]:
    """The dice that it lacks, as far as can be told while others are lacking."""
    try:
        formula(context)
    except OwedError as owed:
        return owed.debts
    except FormulaError:
        pass
    return ()


def _all(parts: Sequence[Compiled[C]], context: C) -> list[Value]:
    """Each is sure to be needed, so the dice that they lack are asked for together."""
    values: list[Value] = []
    try:
        for part in parts:
            values.append(part(context))
    except OwedError as owed:
        later = [debt for part in parts[len(values) + 1 :] for debt in debts_of(part, context)]
        raise OwedError(*owed.debts, *later) from None
    return values


def _sum(parts: Sequence[Compiled[C]], signs: Sequence[str]) -> Compiled[C]:
    """It keeps the dice that it adds, so that the natural roll can be told from the total."""
    adds = [True, *(sign == "+" for sign in signs)]

    def worked_out(context: C) -> Value:
        total, dice = 0, None
        for place, value in enumerate(_all(parts, context)):
            if not (isinstance(value, int) and -LARGEST <= value <= LARGEST):
                value = number(value)
            total = total + value if adds[place] else total - value
            if not -LARGEST <= total <= LARGEST:
                number(total)
            if type(value) is Rolled and adds[place]:
                dice = value if dice is None else dice.joined(value)
        return total if dice is None else Rolled(dice.faces, dice.sides, total - sum(dice.faces), drawn=dice.drawn)

    return worked_out


def _product(parts: Sequence[Compiled[C]], signs: Sequence[str]) -> Compiled[C]:
    def worked_out(context: C) -> Value:
        first, *others = _all(parts, context)
        total = number(first)
        for sign, operand in zip(signs, map(number, others), strict=True):
            if sign != "*" and not operand:
                raise FormulaError("zero_division")
            total = number(total * operand if sign == "*" else total // operand if sign == "/" else total % operand)
        return total

    return worked_out


def _comparison(parts: Sequence[Compiled[C]], signs: Sequence[str]) -> Compiled[C]:
    first, others = parts[0], [(sign, _SIGNS.get(sign), part) for sign, part in zip(signs, parts[1:], strict=True)]

    def worked_out(context: C) -> Value:
        left = first(context)
        for sign, compare, part in others:
            right = part(context)
            # Most are of two plain numbers.
            if compare and isinstance(left, int) and isinstance(right, int) and abs(left) + abs(right) <= LARGEST:
                if not compare(left, right):
                    return False
            elif not _holds(left, sign, right):
                return False
            left = right
        return True

    return worked_out


def _holds(left: Value, sign: str, right: Value) -> bool:
    if sign == "in":
        items = right.faces if isinstance(right, Rolled) else right if isinstance(right, list) else [right]
        return any(same(left, each) for each in items)
    if sign in ("==", "!="):
        if isinstance(left, list) != isinstance(right, list) and left and right:
            left, right = number(left), number(right)
        return same(left, right) == (sign == "==")
    return _SIGNS[sign](number(left), number(right))


def _logic(parts: Sequence[Compiled[C]], *, decided_by: bool) -> Compiled[C]:
    def worked_out(context: C) -> Value:
        for part in parts:
            if bool(part(context)) is decided_by:
                return decided_by
        return not decided_by

    return worked_out


def _dice(count_of: Compiled[C], sides_of: Compiled[C]) -> Compiled[C]:
    def worked_out(context: C) -> Value:
        count, sides = number(count_of(context)), number(sides_of(context))
        require_dice(count, sides)
        return context.roll(count, sides) if count > 0 else Rolled((), sides)

    return worked_out


def _call(node: Call, parts: Sequence[Compiled[C]]) -> Compiled[C]:
    function = FUNCTIONS.get(node.key)
    if function is None:
        return lambda context: context.table(node, _all(parts, context))
    if function is IF and function.fewest <= len(parts) <= function.most:
        return _choice(parts)

    def worked_out(context: C) -> Value:
        function.require_arguments(node)
        return function.apply(context, *_all(parts, context))

    return worked_out


def _choice(parts: Sequence[Compiled[C]]) -> Compiled[C]:
    """Only the branch that is taken is worked out, so the others roll no dice."""
    branches, otherwise = list(zip(parts[::2], parts[1::2], strict=False)), parts[-1] if len(parts) % 2 else None

    def worked_out(context: C) -> Value:
        for condition, branch in branches:
            if condition(context):
                return branch(context)
        return otherwise(context) if otherwise else 0

    return worked_out

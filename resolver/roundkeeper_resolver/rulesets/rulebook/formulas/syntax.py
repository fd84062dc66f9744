"""From a formula's text to its tree."""

import re
from functools import cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from roundkeeper_resolver.rulesets.rulebook.formulas.tree import (
    Arithmetic,
    Call,
    Chain,
    Comparison,
    Constant,
    DiceTerm,
    Effect,
    Formula,
    Logic,
    Name,
    Node,
    Unary,
    key_of,
)
from roundkeeper_resolver.rulesets.rulebook.formulas.values import LARGEST, FormulaError, number, require_dice

LONGEST_FORMULA = 500
DEEPEST_FORMULA = 20

_GRAMMAR = r"""
effect: subject ASSIGN formula
subject: WORD | subject "." WORD
?formula: both (OR both)* -> logic
?both: negation (AND negation)* -> logic
?negation: NOT negation -> unary
    | comparison
?comparison: sum ((COMPARE | IN) sum)*
?sum: product ((PLUS | MINUS) product)* -> arithmetic
?product: signed (TIMES signed)* -> arithmetic
?signed: (PLUS | MINUS) signed -> unary
    | atom
?atom: NUMBER -> number
    | TEXT -> text
    | DICE -> dice
    | group DICE -> dice
    | OPEN_DICE formula ")" -> dice
    | group OPEN_DICE formula ")" -> dice
    | WORD "(" formula (_COMMA formula)* ")" -> call
    | name
    | group
?group: "(" formula ")"
name: WORD ("." WORD)*

OR.2: /(?:или|or)\b/i
AND.2: /(?:и|and)\b/i
NOT.2: /(?:не|not)\b/i
IN.2: /(?:в|in)\b/i
DICE.3: /[0-9]*[dкд][0-9]+\b/i
OPEN_DICE.3: /[0-9]*[dкд]\(/i
NUMBER: /[0-9]+/
WORD: /[^\W\d]\w*/
TEXT: /'[^']*'|"[^"]*"|«[^»]*»/
ASSIGN: /[-+]?=(?!=)/
COMPARE: /[=!<>]=|<>|[<>=≤≥≠]/
PLUS: "+"
MINUS: "-"
TIMES: /[*\/%]/
_COMMA: /[,;]/
%ignore /\s+/
"""
_AS_TYPED = str.maketrans("−–—×·÷", "---**/")
_SIGNS = {"=": "==", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "в": "in", "и": "and", "или": "or", "не": "not"}
_PERCENTILE = re.compile(r"(?i)(?<![^\W\d])[dкд]%(?!\s*[\w(])")
# By what stands around the place at which a formula breaks, which is `\0`.
_CAUSES = {
    "fraction": r"[0-9]\0[.,][0-9]",
    "percent": r"[0-9] ?%\s*\0",
    "quotes": r"\0['\"«»“”„‘’]",
    "no_effect": r"\0[-+]=|[-+]\0=|\0;",
    "order": r"=\0[<>]",
    "logic": r"\0[&|!]",
    "counted_dice": r"(?i)[^\W\d]\w*\s+\0[dкд][0-9(]",
    "dice": r"(?i)[0-9)]\s*\0[dкд](?![^\W\d])|\b[dкд]\s*\0[0-9]|[0-9]\0[dкд]",
    "words": r"[\w)]\s*\0\w",
}


def parse_formula(text: str) -> Formula:
    """Raises FormulaError."""
    return Formula(text, _bounded(_parsed(text, "formula")))


def parse_effect(text: str) -> Effect:
    """Raises FormulaError."""
    subject, sign, tree = _parsed(text, "effect")
    return Effect(text, subject, sign, _bounded(tree))


def _parsed(text: str, start: str) -> Any:
    if len(text) > LONGEST_FORMULA:
        raise FormulaError("too_long", limit=LONGEST_FORMULA)
    if found := _PERCENTILE.search(text):
        raise FormulaError("syntax", before=text[: found.end() - 1], rest=text[found.end() - 1 :], hint="percentile")
    try:
        return _parser().parse(text.translate(_AS_TYPED), start=start)
    except UnexpectedInput as error:
        is_cut_short = getattr(getattr(error, "token", None), "type", "") == "$END"
        at = len(text) if is_cut_short else error.pos_in_stream or 0
        hint = _hint(text[:at], text[at:], is_effect=start == "effect")
        raise FormulaError("syntax", before=text[:at], rest=text[at:], hint=hint) from None


def _hint(before: str, rest: str, *, is_effect: bool) -> str:
    """The likely cause, which the phrase `formula.hint_<cause>` words."""
    text = before + rest
    if is_effect and not re.search(r"[-+−–—]=|(?<![<>!=*/])=(?!=)", before):
        return "effect"
    found = next((hint for hint, pattern in _CAUSES.items() if re.search(pattern, f"{before}\0{rest}")), None)
    if found == "no_effect" and is_effect:
        return "effect"
    return found or ("brackets" if text.count("(") != text.count(")") else "other")


def _bounded(tree: Node) -> Node:
    level = [tree]
    for _ in range(DEEPEST_FORMULA):
        level = [child for node in level for child in node.children()]
    if level:
        raise FormulaError("too_deep", limit=DEEPEST_FORMULA)
    return tree


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", start=["formula", "effect"], transformer=_Builder())


def _sign(token: Token) -> str:
    return _SIGNS.get(token.lower(), token.lower())


def _chain(kind: type[Chain], parts: tuple[Any, ...]) -> Node:
    return kind(parts[::2], tuple(map(_sign, parts[1::2]))) if len(parts) > 1 else parts[0]


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    def effect(self, subject: Name, sign: Token, tree: Node) -> tuple[Name, str, Node]:
        _bounded(subject)
        return subject, str(sign), tree

    def subject(self, *parts: Any) -> Name:
        return Name(str(parts[-1]), key_of(parts[-1]), parts[0] if len(parts) > 1 else None)

    def logic(self, *parts: Any) -> Node:
        return _chain(Logic, parts)

    def comparison(self, *parts: Any) -> Node:
        return _chain(Comparison, parts)

    def arithmetic(self, *parts: Any) -> Node:
        return _chain(Arithmetic, parts)

    def unary(self, sign: Token, operand: Node) -> Node:
        return operand if sign == "+" else Unary(_sign(sign), operand)

    def number(self, digits: str) -> Constant:
        if int(digits) > LARGEST:
            raise FormulaError("too_large", limit=LARGEST)
        return Constant(int(digits))

    def text(self, quoted: Token) -> Constant:
        return Constant(quoted[1:-1])

    def dice(self, *parts: Any) -> DiceTerm:
        """`2d6`, `(сила)d6`, `2d(грани)` or `(сила)d(грани)`."""
        counted = parts[0] if isinstance(parts[0], Node) else None
        written, *rest = parts[1:] if counted else parts
        before, _, after = written.lower().replace("к", "d").replace("д", "d").partition("d")
        if counted and before:
            raise FormulaError("syntax", before="", rest=str(written), hint="dice")
        count, sides = counted or self.number(before or "1"), rest[0] if rest else self.number(after)
        if isinstance(count, Constant) and count.value == 0:
            raise FormulaError("no_dice")
        require_dice(*(number(each.value) if isinstance(each, Constant) else 2 for each in (count, sides)))
        return DiceTerm(count, sides)

    def call(self, word: Token, *arguments: Node) -> Call:
        return Call(str(word), key_of(word), arguments)

    def name(self, first: Token, *rest: Token) -> Name:
        name = Name(str(first), key_of(first))
        for word in rest:
            name = Name(str(word), key_of(word), name)
        return name

"""A rulebook as plain JSON with each name's meaning, from which the template `rules.j2` tells it in words."""

from collections.abc import Callable
from typing import Any

from roundkeeper_resolver.records.base import Record
from roundkeeper_resolver.rulesets.rulebook.book import (
    Action,
    Book,
    Named,
    Outcome,
    Result,
    Setting,
    Status,
    Step,
    Table,
    Trigger,
)
from roundkeeper_resolver.rulesets.rulebook.checks.tactical import all_meanings, inherited_actions
from roundkeeper_resolver.rulesets.rulebook.effects.needs import trees_of
from roundkeeper_resolver.rulesets.rulebook.formulas import tree
from roundkeeper_resolver.rulesets.rulebook.formulas.functions import FUNCTIONS
from roundkeeper_resolver.rulesets.rulebook.names import tables_of
from roundkeeper_resolver.rulesets.rulebook.sayings import parse_saying
from roundkeeper_resolver.russian.slots import CASE_NAMES, pieces_of

_SIGNS = {"-": "−", "*": "×", "==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}
_TIGHTNESS = {"or": 1, "and": 2, "+": 5, "-": 5, "*": 6, "/": 6, "%": 6}


def described(book: Book, translate: Callable[[str], str], title_of: Callable[[str], str]) -> dict[str, Any]:
    """Each key of the book and of its entries. Formulas are trees, and sayings are lists of pieces.

    `title_of` names one of tactical's own actions.
    """
    main = book.main_action
    labels = {action.name: translate(action.label) for action in book.action}
    labels |= {name: title_of(name) for name in inherited_actions(book)}
    keys: dict[str, Any] = _Describer(book, translate, labels).of(book)
    derived = keys.pop("value")  # the template has a macro of that name
    return keys | {
        "derived": derived,
        "title": translate(book.title),
        "in_story": book.declared_in == "story" or (book.declared_in is None and book.by_posts),
        "main_action": main.name if main else "",
        "answers": sorted(book.answers),
        "action_labels": labels,
        "step_labels": {step.name: translate(step.name.replace("_", " ")) for step in book.step},  # titles may repeat
    }


class _Describer:
    def __init__(self, book: Book, translate: Callable[[str], str], action_labels: dict[str, str]) -> None:
        self._translate, self._action_labels = translate, action_labels
        self._meanings, self._tables = all_meanings(book), tables_of(book)

    def of(self, value: Any) -> Any:
        if isinstance(value, tree.Formula):
            return self._node(value.tree)
        if isinstance(value, tree.Effect):
            return {"subject": self._node(value.subject), "sign": value.sign, "value": self._node(value.tree)}
        if isinstance(value, list):
            return [self.of(each) for each in value]
        if isinstance(value, dict):
            return {key: self.of(each) for key, each in value.items()}
        return self._record(value) if isinstance(value, Record) else value

    def _record(self, record: Record) -> dict[str, Any]:
        fields = {key: self.of(getattr(record, key)) for key in type(record).model_fields}
        if isinstance(record, Named | Step):
            fields["label"] = self._translate(record.label)
        if isinstance(record, Action):
            fields["label"] = self._action_labels[record.name]
        if isinstance(record, Trigger):
            trees = [*trees_of(record), *([record.when.tree] if record.when else [])]
            hurt = self._meanings.get(tree.key_of(record.field))
            fields["field"] = self._translate(hurt.entry.label) if hurt and hurt.entry else record.field
            fields["has_dice"] = any(isinstance(node, tree.DiceTerm) for each in trees for node in each.walk())
        if isinstance(record, Outcome):
            fields["name"] = self._translate(record.name)
        if isinstance(record, Result):
            fields["say"] = [self._saying(text) for text in record.say]
            fields |= {key: self._saying(fields[key]) for key in ("warn", "ask", "otherwise") if key in fields}
        if isinstance(record, Setting):
            # Under its own name it would be hidden by a dict's method.
            fields["listed"] = [self._translate([*spellings, name][0]) for name, spellings in record.values.items()]
            if record.default and isinstance(record.default.tree, tree.Constant):
                fields["default"] = self._constant(record.default.tree, record)
        if isinstance(record, Table):
            fields["rows"] = [[self._book_word(cell) for cell in row[:-1]] + row[-1:] for row in record.rows]
        return fields

    def _saying(self, text: str) -> list[dict[str, Any]]:
        text = self._translate(text)
        formulas = parse_saying(text).formulas
        return [
            {"text": piece}
            if isinstance(piece, str)
            else {
                "value": self.of(formulas[piece.subject]),
                "case": CASE_NAMES.get(piece.form, "nom"),
                "forms": piece.form.split("|") if "|" in piece.form else [],
            }
            for piece in pieces_of(text)
            if piece
        ]

    def _node(self, node: tree.Node, around: int = 0) -> dict[str, Any]:
        """`around` is how tightly the signs beside it bind."""
        match node:
            case tree.Name():
                return self._name(node)
            case tree.Chain():
                return self._chain(node, around)
            case tree.Unary():
                return {"kind": node.sign, "operand": self._node(node.operand, 3 if node.sign == "not" else 7)}
            case tree.DiceTerm():
                return {"kind": "dice", "count": self._node(node.count), "sides": self._node(node.sides)}
            case tree.Call():
                function = FUNCTIONS[node.key].english if node.key in FUNCTIONS else ""
                label = "" if function else self._translate(self._tables[node.key].label)
                arguments = [self._node(each) for each in node.arguments]
                return {"kind": "call", "function": function, "label": label, "arguments": arguments}
        assert isinstance(node, tree.Constant)
        return self._constant(node, None)

    def _chain(self, node: tree.Chain, around: int) -> dict[str, Any]:
        tightness = _TIGHTNESS.get(node.signs[0], 4)
        names = (self._meanings.get(each.key) for each in node.operands if isinstance(each, tree.Name))
        entry = next((meaning.entry for meaning in names if meaning), None)
        operands = [
            self._constant(each, entry) if isinstance(each, tree.Constant) else self._node(each, tightness)
            for each in node.operands
        ]
        # «а или б и в» reads both ways.
        in_brackets = tightness <= around or (tightness, around) == (2, 1)
        signs = [_SIGNS.get(sign, sign) for sign in node.signs]
        return {"kind": type(node).__name__.lower(), "operands": operands, "signs": signs, "in_brackets": in_brackets}

    def _constant(self, node: tree.Constant, beside: Named | None) -> dict[str, Any]:
        if isinstance(node.value, int):
            return {"kind": "number", "value": node.value}
        spellings = beside.values.get(node.value) if isinstance(beside, Setting) else None
        return {"kind": "text", "value": self._book_word(spellings[0] if spellings else node.value)}

    def _book_word(self, word: int | str) -> int | str:
        return self._action_labels.get(word) or self._translate(word) if isinstance(word, str) else word

    def _name(self, name: tree.Name) -> dict[str, Any]:
        meaning = self._meanings.get(name.key)
        label = meaning.entry.label if meaning and meaning.entry else name.word.replace("_", " ")
        return {
            "kind": meaning.kind if meaning else "variable",
            "name": meaning.name if meaning else "",
            "label": self._translate(label),
            "is_flag": bool(meaning and isinstance(meaning.entry, Setting) and meaning.entry.kind == "flag"),
            "is_endless": bool(meaning and isinstance(meaning.entry, Status) and meaning.entry.counts == "never"),
            "owner": self._node(name.owner) if name.owner else None,
        }

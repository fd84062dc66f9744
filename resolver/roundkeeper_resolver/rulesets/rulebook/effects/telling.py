"""What a rulebook works out only in order to tell of it, which a quiet round leaves out."""

from collections.abc import Iterator
from functools import lru_cache

from roundkeeper_resolver.records.base import Record
from roundkeeper_resolver.rulesets.rulebook.book import Action, Book, Example, Report, Result
from roundkeeper_resolver.rulesets.rulebook.effects.needs import rolls_dice
from roundkeeper_resolver.rulesets.rulebook.formulas.tree import Effect, Formula, Name, Node
from roundkeeper_resolver.rulesets.rulebook.names import names_of
from roundkeeper_resolver.rulesets.rulebook.sayings import parse_saying


@lru_cache(maxsize=64)
def names_in_play(book: Book) -> frozenset[str]:
    """Those that are read by anything but a `say` or a report: a variable by its key, the others by their names."""
    meanings = names_of(book).meanings
    trees: list[Node] = []
    for each in _formulas(book):
        trees += [each.tree, *each.subject.children()] if isinstance(each, Effect) else [each.tree]
    keys = {node.key for tree in trees for node in tree.walk() if isinstance(node, Name)}
    return frozenset(meanings[key].name if key in meanings else key for key in keys)


@lru_cache(maxsize=64)
def only_for_telling(book: Book) -> frozenset[Effect]:
    """The effects that set a variable which is only told, and roll no dice for it."""
    kept = names_in_play(book) | names_of(book).meanings.keys()
    effects = (each for each in _formulas(book) if isinstance(each, Effect) and not book.own_fields)
    return frozenset(
        each for each in effects if not (each.subject.owner or each.subject.key in kept or rolls_dice(book, each.tree))
    )


def _formulas(value: object) -> Iterator[Formula | Effect]:
    if isinstance(value, Formula | Effect):
        yield value
    elif isinstance(value, list):
        yield from (each for item in value for each in _formulas(item))
    elif isinstance(value, Record) and not isinstance(value, Report | Example):
        yield from _formulas([getattr(value, key) for key in type(value).model_fields])
        for_the_gm = [value.ask, value.warn] if isinstance(value, Result) else []
        for text in filter(None, [*for_the_gm, value.otherwise if isinstance(value, Action) else ""]):
            yield from parse_saying(text).formulas.values()

"""How a clause says that a deed is done: its choices, amounts and things."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from roundkeeper_resolver.reading.clauses import Clause
from roundkeeper_resolver.reading.frames import phrases_in
from roundkeeper_resolver.reading.steps import ALL
from roundkeeper_resolver.reading.terms import is_chosen, is_spent
from roundkeeper_resolver.reading.tokens import Token
from roundkeeper_resolver.reading.vocabulary import Choice, Unit, Vocabulary


@dataclass
class Manner:
    choices: frozenset[str] = frozenset()
    amounts: dict[str, int] = field(default_factory=dict)
    things: dict[str, list[str]] = field(default_factory=dict)
    # The amounts of a GM's units that were said number first: «2 маны» is spent, and «мана 10» may be what is left.
    spent: frozenset[tuple[str, int]] = frozenset()
    words: list[Token] = field(default_factory=list, compare=False)  # those that say all this

    def __bool__(self) -> bool:
        return bool(self.choices or self.amounts or self.things)

    def __or__(self, other: "Manner") -> "Manner":
        things = {
            kind: [*self.things.get(kind, ()), *other.things.get(kind, ())] for kind in self.things | other.things
        }
        amounts, words = other.amounts | self.amounts, self.words + other.words
        return Manner(self.choices | other.choices, amounts, things, self.spent | other.spent, words)

    @property
    def sure_amounts(self) -> dict[str, int]:
        """Of two that were both said to be spent, neither is taken."""
        names = [name for name, _ in self.spent]
        return {name: amount for name, amount in (self.amounts | dict(self.spent)).items() if names.count(name) < 2}


def manner_of(clause: Clause, vocabulary: Vocabulary, own: Collection[Token] = ()) -> Manner:
    """`own` are the words that name an action: the «реакцию» of «отдаю реакцию» is not how that is paid for."""
    chosen = [
        (phrase.entry.name, [head, *rest])
        for phrase, (head, *rest) in phrases_in(clause, vocabulary)
        if isinstance(phrase.entry, Choice)
        and not head.denied
        and (phrase.entry.name not in vocabulary.loose or is_chosen([head, *rest], clause))
        and not (phrase.entry.further and not phrase.entry.condition and head in own)
    ]
    manner = Manner(frozenset(name for name, _ in chosen), words=[token for _, words in chosen for token in words])
    tokens = clause.tokens
    for place, token in enumerate(tokens):
        for unit in vocabulary.units if token.is_a("unit") else ():
            amount = None if token.words.isdisjoint(unit.words.split()) else _amount(tokens, place, unit)
            if amount and (not unit.loose or _is_paid(token, clause)):
                manner.amounts[unit.name] = amount
                manner.words += [token, *(each for each in tokens[max(place - 1, 0) : place + 2] if each.is_a("count"))]
                if unit.loose and any(each.is_a("count", "all") for each in tokens[max(place - 2, 0) : place]):
                    manner.spent |= {(unit.name, amount)}
        is_anothers = place > 1 and tokens[place - 2].is_a("name") and tokens[place - 1].is_a("with")
        is_anothers |= any(other.owns is token and other.is_a("enemy") for other in tokens[place + 1 : place + 2])
        is_unnamed_weapon = (
            token.is_a("weapon", "tool") and token.tagged("NOUN") and not token.is_a("any_weapon", "ammunition")
        )
        for kind, name in (token.things or ({"weapon": token.lemma} if is_unnamed_weapon else {})).items():
            if not token.denied and not is_anothers:
                manner.words += [token] if token.things else []
                names = manner.things.setdefault(kind, [])
                names.insert(0 if token.is_a("aimed_at") else len(names), name)  # «меняю нож на меч» is about the sword
        if token.tagged("NOUN") and token.is_a("behind") and not (token.things or token.is_a("person", "anywhere")):
            manner.things.setdefault("cover", []).append(token.lemma)
            manner.words.append(token)
    return manner


def _is_paid(unit: Token, clause: Clause) -> bool:
    """«Вливаю 3 маны», but not «осталось 7 маны» or «у меня 7 маны»."""
    if clause.verb and (clause.verb.denied or not (is_spent(clause) or clause.has("term", "violent", "casting"))):
        return False
    is_reported = clause.has("to_me", "remaining") and not is_spent(clause)
    return not (is_reported or unit.denied)


def _amount(tokens: Sequence[Token], place: int, unit: Unit) -> int | None:
    if tokens[place].number:
        return tokens[place].number
    is_joined = tokens[place].is_attached or (place > 0 and tokens[place - 1].is_a("shortened"))
    before = tokens[max(place - 2, 0) : place] if is_joined else []
    after = [token for token in tokens[place + 1 : place + 2] if unit.may_lead and (token.is_attached or unit.loose)]
    number = next(
        (
            token.number
            for token in (*reversed(before), *after)
            if token.is_a("count") or (unit.may_lead and token.number)
            if not (unit.loose and token.is_a("out_of_a_total"))
        ),
        None,
    )
    if number is not None:
        return -(-number // unit.per)
    return ALL if any(token.is_a("all") for token in before) else None

"""What is known of a post's author, and who each name in the post is to them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from roundkeeper_resolver.conduct.sentences import Name, Role, Sentence, sentences_of
from roundkeeper_resolver.conduct.words import meanings
from roundkeeper_resolver.names.roster import Roster
from roundkeeper_resolver.names.words import Word, split_words
from roundkeeper_resolver.records.fighters import Fighter

Bonus = Literal["none", "possible", "made"]

# A name that fits several fighters takes the first of their roles in this order.
_ROLES: tuple[Role, ...] = ("target", "actor", "enemy", "ally", "fallen")


@dataclass(frozen=True, slots=True, eq=False)
class Cast:
    """Two are equal if a text means the same under both."""

    actor: Fighter
    roster: Roster  # with the fighters as at the round's start
    targets: Sequence[str]  # of the attacks whose results are secret, but for a bonus attack; "" if unknown
    bonus: Bonus = "none"  # whether the author has a bonus attack

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cast) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> tuple[object, ...]:
        return self.actor.name, self.actor.team, self.roster.identity, tuple(self.targets), self.bonus

    def sentences(self, text: str, *, story: bool) -> list[Sentence]:
        """`text` is plain."""
        words = split_words(text)
        return list(sentences_of(text, words, self._names(words, story=story), story=story, author=self.actor.name))

    def _names(self, words: Sequence[Word], *, story: bool) -> Iterator[Name]:
        for mention in self.roster.mentions_in(words, exact=True):
            first = words[mention.words.start]
            if len(mention.words) == 1 and first.text.islower() and meanings(first.key):
                continue  # «топор» is an axe, even where a fighter is called «Топор»
            roles = (self._role(self.roster.fighters[name], story=story) for name in mention.fits)
            yield Name(mention.start, mention.end, min(roles, key=_ROLES.index), "nom" in mention.cases)

    def _role(self, fighter: Fighter, *, story: bool) -> Role:
        if fighter.name == self.actor.name:
            return "actor"
        if fighter.out:
            return "fallen"
        if fighter.name in self.targets:
            return "target"
        if fighter.team == self.actor.team:
            return "ally"
        # Players talk of a roll before it is posted, so outside the story any enemy may be the target.
        return "enemy" if story and any(self.targets) else "target"

"""The roster's names, and where a text mentions them (D3)."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from rapidfuzz import fuzz, process

from roundkeeper_resolver.names.index import Entry, Index, Sureness
from roundkeeper_resolver.names.layout import retyped
from roundkeeper_resolver.names.nicknames import rejoined
from roundkeeper_resolver.names.runs import Run, longest_runs
from roundkeeper_resolver.names.words import Word, split_words
from roundkeeper_resolver.records.fighters import Fighter
from roundkeeper_resolver.russian.declension import Case
from roundkeeper_resolver.russian.short_names import other_names

_SURENESS: tuple[Sureness, ...] = ("exact", "spelled", "near")
_SHORT_WORD = 4
_MOST_SUGGESTIONS = 3


@dataclass(frozen=True, slots=True)
class Mention:
    """Adjacent words that fit one fighter's name, or several fighters' equally."""

    start: int  # in the text
    end: int
    words: range  # its places in the list of words
    fits: Mapping[str, frozenset[Case]]  # in roster order, each with the cases that the words have as that name
    sureness: Sureness
    plural: bool = False  # «гоблинов»: all who fit are meant
    possessive: bool = False  # «Свенов меч»
    # For each who fits, the folded words of the name that the text lacks: {"пес"} when «Рыжего» is «Рыжий Пёс».
    left_out: Mapping[str, frozenset[str]] = field(default_factory=dict)

    @property
    def partial(self) -> bool:
        """It is nobody's whole name or alias."""
        return bool(self.left_out) and all(self.left_out.values())

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end

    @property
    def candidates(self) -> tuple[str, ...]:
        return tuple(self.fits)

    @property
    def name(self) -> str | None:
        """The fighter, if only one fits."""
        return next(iter(self.fits)) if len(self.fits) == 1 else None

    @property
    def cases(self) -> frozenset[Case]:
        return frozenset().union(*set(self.fits.values()))

    def in_case(self, *cases: Case) -> tuple[str, ...]:
        """Those who fit in a case that the verb governs («бью Яну», «по Яну»); all, if none does or there is a slip."""
        agreeing = tuple(name for name, own in self.fits.items() if not own.isdisjoint(cases))
        return agreeing if agreeing and self.sureness != "near" else self.candidates


@dataclass(frozen=True, slots=True)
class Found:
    name: str | None  # the exact or the one clear fit
    candidates: tuple[str, ...] = ()  # failing that, who may be meant, the likeliest first


class Roster:
    def __init__(self, fighters: Iterable[Fighter]) -> None:
        self.fighters = {fighter.name: fighter for fighter in fighters}
        self._order = {name: place for place, name in enumerate(self.fighters)}
        self.other_names = _other_names(self.fighters)
        self._labels: dict[str, list[str]] = {}
        for fighter in self.fighters.values():
            for label in dict.fromkeys(map(_plain, (fighter.name, *self.other_names[fighter.name]))):
                self._labels.setdefault(label, []).append(fighter.name)
        self._fits: dict[frozenset[Run], dict[str, frozenset[Case]]] = {}
        self._left_out: dict[frozenset[Run], dict[str, frozenset[str]]] = {}

    @cached_property
    def _index(self) -> Index:
        """Built on first need, so that a round with no text loads no dictionary."""
        fighters, others = self.fighters.values(), self.other_names
        return _index(tuple(Entry(f.name, others[f.name], f.gender, tuple(f.forms.items())) for f in fighters))

    @cached_property
    def identity(self) -> str:
        """All that reading a text can know of these fighters, which is none of their figures."""
        return repr([[getattr(one, name) for name in Fighter.model_fields] for one in self.fighters.values()])

    def find(self, name: str) -> Found:
        """A name by itself, as the GM types it or a forum shows it. A slip or another case may be someone else."""
        if name in self.fighters:
            return Found(name)
        if owners := self._labels.get(_plain(name)):
            named = [owner for owner in owners if _plain(owner) == _plain(name)] or owners
            return Found(named[0]) if len(named) == 1 else Found(None, tuple(named))
        words = self.words(name)
        mentions = self.mentions_in(words)
        if len(mentions) == 1 and len((mention := mentions[0]).words) == len(words):
            fitting = [name for name, cases in mention.fits.items() if "nom" in cases]
            if len(fitting) == 1 and mention.sureness != "near" and not mention.plural:
                return Found(fitting[0])
        candidates = tuple(dict.fromkeys(name for mention in mentions for name in mention.fits))
        return Found(None, candidates or self.resembling(name))

    def group(self, word: str) -> tuple[str, ...]:
        """All whose names hold the word, in any case or number: «Гоблины» or «гоблин» for «Гоблин 1» to «Гоблин 8»."""
        words = self.words(word)
        runs = longest_runs(words, 0, self._index, exact=False)[1] if words else []
        return self._in_order({name for run in runs if len(run.senses) == len(words) for name in run.names})

    def resembling(self, text: str) -> tuple[str, ...]:
        """Suggestions for words that name nobody, the closest first. Never a match."""
        query = _plain(text[:100])
        close = process.extract(
            query, self._labels.keys(), scorer=fuzz.WRatio, score_cutoff=66, limit=_MOST_SUGGESTIONS
        )
        alike = (name for label, _, _ in close for name in self._labels[label])
        return tuple(dict.fromkeys((*self.also_called(query), *alike)))

    def also_called(self, word: str) -> tuple[str, ...]:
        """Those whose given name has the word as a short or a full form: Александр for «Саню». Never a match."""
        names = other_names(_plain(word))
        labels = (label for label in self._labels if not names.isdisjoint(label.split()))
        return self._in_order({name for label in labels for name in self._labels[label]})

    def words(self, text: str) -> list[Word]:
        """The words of a plain text, with those typed in the wrong keyboard layout mended in place."""
        return list(rejoined(split_words(retyped(text, self._is_a_name)), self._is_a_form))

    def mentions(self, text: str, *, exact: bool = False) -> list[Mention]:
        """Mentions in a plain text. `exact` takes only true forms of the names, and is fast enough for long stories."""
        return self.mentions_in(split_words(text) if exact else self.words(text), exact=exact)

    def mentions_in(self, words: Sequence[Word], *, exact: bool = False) -> list[Mention]:
        mentions, stop = [], 0
        for first, word in enumerate(words):
            if first >= stop and self._index.senses(word, exact=exact):
                stop, runs = longest_runs(words, first, self._index, exact=exact)
                if runs:
                    mentions.append(self._mention(words, range(first, stop), runs))
        return mentions

    def _mention(self, words: Sequence[Word], places: range, runs: list[Run]) -> Mention:
        singular = [run for run in runs if not any(sense.plural for sense in run.senses)]
        chosen = frozenset(singular or runs)
        if chosen not in self._fits:
            self._fits[chosen] = self._fitting(chosen, whole_first=bool(singular))
            self._left_out[chosen] = {
                name: min(
                    (self._index.left_out(name, run.parts) for run in chosen if name in run.names),
                    key=lambda rest: (len(rest), sorted(rest)),
                )
                for name in self._fits[chosen]
            }
        sureness = max((sense.sureness for run in chosen for sense in run.senses), key=_SURENESS.index)
        possessive = all(run.senses[0].possessive for run in chosen)
        start, end = words[places[0]].start, words[places[-1]].end
        return Mention(
            start, end, places, self._fits[chosen], sureness, not singular, possessive, self._left_out[chosen]
        )

    def _fitting(self, runs: frozenset[Run], *, whole_first: bool) -> dict[str, frozenset[Case]]:
        """A whole name beats a part of a longer one: «Васю» is «Вася» and not «Вася Хромой»."""
        fits: dict[str, frozenset[Case]] = {}
        for run in runs:
            parts, cases = run.parts, run.cases
            whole = [name for name in run.names if whole_first and parts in self._index.labels[name]]
            for name in whole or run.names:
                fits[name] = fits.get(name, frozenset()) | cases
        return {name: fits[name] for name in self._in_order(fits)}

    def _in_order(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted(names, key=self._order.__getitem__))

    def _is_a_form(self, word: Word) -> bool:
        return bool(self._index.senses(word, exact=True))

    def _is_a_name(self, word: Word) -> bool:
        return any(not sense.weak for sense in self._index.senses(word, exact=len(word.key) <= _SHORT_WORD))


@lru_cache(maxsize=32)
def _index(entries: tuple[Entry, ...]) -> Index:
    return Index(entries)


def _other_names(fighters: Mapping[str, Fighter]) -> dict[str, tuple[str, ...]]:
    """Each one's aliases, and those of their former names that nobody bears now."""
    borne = set(map(_plain, fighters)) if any(one.former_names for one in fighters.values()) else set()
    return {
        name: (*one.aliases, *(former for former in one.former_names if _plain(former) not in borne))
        for name, one in fighters.items()
    }


def _plain(label: str) -> str:
    return " ".join(word.key for word in split_words(label)) or label.strip()

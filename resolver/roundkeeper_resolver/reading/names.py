"""The roster's names, and where a text mentions them (D3)."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import fuzz, process

from roundkeeper_resolver.reading.index import ANY_CASE, Entry, Index, Sense, Sureness
from roundkeeper_resolver.reading.layout import retyped
from roundkeeper_resolver.reading.words import Word, split_words
from roundkeeper_resolver.records.fighters import Fighter
from roundkeeper_resolver.russian.declension import Case

_INSIDE_A_NAME = re.compile(r"""[ \xa0«»"“”„'№#_]{0,6}|-|\s?\(""")
_NUMBER_SIGNS = frozenset({"номер", "под", "номером", "n", "no", "number"})
_SURENESS: tuple[Sureness, ...] = ("exact", "spelled", "near")
_SHORT_WORD = 4
_MOST_WORDS = 12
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


@dataclass(frozen=True, slots=True)
class _Path:
    """One way to read a run of words as parts of the same names."""

    names: frozenset[str]
    senses: tuple[Sense, ...]


class Roster:
    def __init__(self, fighters: Iterable[Fighter]) -> None:
        self.fighters = {fighter.name: fighter for fighter in fighters}
        self._order = {name: place for place, name in enumerate(self.fighters)}
        self._labels: dict[str, list[str]] = {}
        for fighter in self.fighters.values():
            for label in dict.fromkeys(map(_plain, (fighter.name, *fighter.aliases))):
                self._labels.setdefault(label, []).append(fighter.name)
        self._built: Index | None = None
        self._fits: dict[frozenset[_Path], dict[str, frozenset[Case]]] = {}

    @property
    def _index(self) -> Index:
        """Built on first need, so that a round with no text loads no dictionary."""
        if self._built is None:
            fighters = self.fighters.values()
            self._built = _index(
                tuple(Entry(f.name, tuple(f.aliases), f.gender, tuple(f.forms.items())) for f in fighters)
            )
        return self._built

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
        paths = self._longest(words, 0, exact=False)[1] if words else []
        return self._in_order({name for path in paths if len(path.senses) == len(words) for name in path.names})

    def resembling(self, text: str) -> tuple[str, ...]:
        """Suggestions for words that name nobody, the closest first. Never a match."""
        query = _plain(text[:100])
        close = process.extract(
            query, self._labels.keys(), scorer=fuzz.WRatio, score_cutoff=66, limit=_MOST_SUGGESTIONS
        )
        return tuple(dict.fromkeys(name for label, _, _ in close for name in self._labels[label]))

    def words(self, text: str) -> list[Word]:
        """The words of a plain text, with those typed in the wrong keyboard layout mended in place."""
        return split_words(retyped(text, self._is_a_name))

    def mentions(self, text: str, *, exact: bool = False) -> list[Mention]:
        """Mentions in a plain text. `exact` takes only true forms of the names, and is fast enough for long stories."""
        return self.mentions_in(split_words(text) if exact else self.words(text), exact=exact)

    def mentions_in(self, words: Sequence[Word], *, exact: bool = False) -> list[Mention]:
        mentions, first = [], 0
        while first < len(words):
            stop, paths = self._longest(words, first, exact=exact)
            if paths:
                mentions.append(self._mention(words, range(first, stop), paths))
            first = stop
        return mentions

    def _senses(self, word: Word, *, exact: bool) -> list[Sense]:
        senses = self._index.exact(word.key)
        if exact or word.dice or any(not sense.plural for sense in senses):
            return senses
        index = self._index
        owners = index.possessive(word.key)
        if senses:  # «гоблинов» is a plural where there are several, and «Свенов» is Свен's
            return [sense for sense in owners if len(index.bearers[sense.part]) == 1] or senses
        return index.spelled(word) or owners or index.near(word)

    def _longest(self, words: Sequence[Word], first: int, *, exact: bool) -> tuple[int, list[_Path]]:
        """Where the longest mention from `first` stops, and the ways to read it."""
        bearers = self._index.bearers
        paths = [_Path(bearers[sense.part], (sense,)) for sense in self._senses(words[first], exact=exact)]
        best: tuple[int, list[_Path]] = first + 1, []
        place = first
        while paths:
            if naming := [path for path in paths if self._names_someone(path)]:
                best = (place + 1, naming) if _may_end(words, place, naming) else best
            place += 1
            while place < min(len(words) - 1, first + _MOST_WORDS) and words[place].key in _NUMBER_SIGNS:
                place += 1
            if place >= min(len(words), first + _MOST_WORDS) or not _joins(words[place - 1], words[place]):
                break
            paths = [
                _Path(shared, (*path.senses, sense))
                for sense in self._senses(words[place], exact=exact)
                for path in paths
                if _continues(path, sense)
                and not (path.senses[0].part in _NUMBER_SIGNS or _is_stray_link(path, words[first]))
                and (shared := path.names & bearers[sense.part])
            ][: _MOST_WORDS * 4]
        return best

    def _names_someone(self, path: _Path) -> bool:
        whole = frozenset(sense.part for sense in path.senses) in self._index.wholes  # «Т-800»
        return whole or not all(sense.weak for sense in path.senses)

    def _mention(self, words: Sequence[Word], places: range, paths: list[_Path]) -> Mention:
        singular = [path for path in paths if not any(sense.plural for sense in path.senses)]
        chosen = frozenset(singular or paths)
        if chosen not in self._fits:
            self._fits[chosen] = self._fitting(chosen, whole_first=bool(singular))
        sureness = max((sense.sureness for path in chosen for sense in path.senses), key=_SURENESS.index)
        possessive = all(path.senses[0].possessive for path in chosen)
        return Mention(
            words[places[0]].start,
            words[places[-1]].end,
            places,
            self._fits[chosen],
            sureness,
            not singular,
            possessive,
        )

    def _fitting(self, paths: frozenset[_Path], *, whole_first: bool) -> dict[str, frozenset[Case]]:
        """A whole name beats a part of a longer one: «Васю» is «Вася» and not «Вася Хромой»."""
        fits: dict[str, frozenset[Case]] = {}
        for path in paths:
            parts = frozenset(sense.part for sense in path.senses)
            whole = [name for name in path.names if whole_first and parts in self._index.labels[name]]
            for name in whole or path.names:
                fits[name] = fits.get(name, frozenset()) | _agreed_cases(path)
        return {name: fits[name] for name in self._in_order(fits)}

    def _in_order(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted(names, key=self._order.__getitem__))

    def _is_a_name(self, word: Word) -> bool:
        return any(not sense.weak for sense in self._senses(word, exact=len(word.key) <= _SHORT_WORD))


@lru_cache(maxsize=32)
def _index(entries: tuple[Entry, ...]) -> Index:
    return Index(entries)


def _plain(label: str) -> str:
    return " ".join(word.key for word in split_words(label)) or label.strip()


def _joins(before: Word, word: Word) -> bool:
    return bool(_INSIDE_A_NAME.fullmatch(word.gap)) or (
        len(before.key) <= 2 and word.gap.strip() == "." and before.capitalised
    )


def _is_stray_link(path: _Path, first: Word) -> bool:
    """A mention may begin with a number («второй рейдер»), but not with a preposition."""
    return (
        len(path.senses) == 1
        and path.senses[0].weak
        and first.key in ("из", "с", "со", "в", "на", "от", "по", "и", "к", "а", "у")
    )


def _may_end(words: Sequence[Word], place: int, paths: list[_Path]) -> bool:
    """«Гоблина В» ends in a letter of the name; «гоблина в голову» and «гоблина два раза» do not."""
    word, following = words[place], words[place + 1 : place + 2]
    if not all(path.senses[-1].weak for path in paths) or not following or following[0].gap != " ":
        return True
    if following[0].key in ("раз", "раза", "times"):
        return False
    return word.capitalised or paths[0].senses[-1].part.isdecimal() or word.key in ("б", "г", "д", "b", "c", "d")


def _continues(path: _Path, sense: Sense) -> bool:
    """Words of one name agree in case, or one of them is left undeclined."""
    last = path.senses[-1]
    agrees = not last.cases.isdisjoint(sense.cases) or "nom" in last.cases | sense.cases
    return agrees and all(sense.part != earlier.part for earlier in path.senses)


def _agreed_cases(path: _Path) -> frozenset[Case]:
    """Where the words disagree («Джек Моргана»), the declined one tells."""
    agreed = ANY_CASE.intersection(*(sense.cases for sense in path.senses))
    return agreed or frozenset().union(*(sense.cases for sense in path.senses if "nom" not in sense.cases))

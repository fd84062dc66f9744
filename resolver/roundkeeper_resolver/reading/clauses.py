"""Cuts a text into sentences and clauses, with or without punctuation: a clause has at most one finite verb."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass

from roundkeeper_resolver.reading import lexicon
from roundkeeper_resolver.reading.names import Roster
from roundkeeper_resolver.reading.terms import Term, read_terms

_BREAK = re.compile(r"[,:()—–→>=/|&+]|\s-|-\s")


@dataclass(frozen=True, slots=True)
class Clause:
    terms: tuple[Term, ...]  # never empty; they begin with the conjunctions that link it to the clause before
    question: bool = False

    @property
    def span(self) -> tuple[int, int]:
        return self.terms[0].word.start, self.terms[-1].end

    @property
    def verb(self) -> Term | None:
        return next((term for term in self.terms if term.tagged("VERB")), None)

    @property
    def conditional(self) -> bool:
        return self.has(lexicon.CONDITIONS) and not self.has({"любой", "всякий"})

    def has(self, words: Set[str]) -> bool:
        return any(term.among(words) for term in self.terms)


def read_sentences(text: str, roster: Roster) -> list[list[Clause]]:
    """`text` is plain, with no BBCode."""
    groups: list[list[Term]] = []
    for term in read_terms(text, roster):
        if term.opens_sentence:
            groups.append([])
        groups[-1].append(term)
    ends = [group[0].word.start for group in groups[1:]] + [len(text)]
    return [_clauses(group, asks="?" in text[group[-1].end : end]) for group, end in zip(groups, ends, strict=False)]


def _clauses(sentence: Sequence[Term], *, asks: bool) -> list[Clause]:
    runs: list[list[Term]] = [[]]
    has_verb = has_content = conditional = False
    for term in sentence:
        run = runs[-1]
        carried: list[Term] | None = None
        if run and (_BREAK.search(term.word.gap) or (has_content and _opens_a_clause(term, run[-1]))):
            carried = []
        elif term.tagged("VERB") and (
            has_verb or (conditional and term.tagged("1per") and run[-1].among(lexicon.TENS))
        ):
            carried = [run.pop()] if run[-1].key in ("не", "я") else []
        if carried is not None:
            runs.append(carried)
            has_verb = has_content = conditional = False
        runs[-1].append(term)
        has_verb |= term.tagged("VERB")
        conditional |= term.among(lexicon.CONDITIONS)
        has_content |= (
            not term.among(lexicon.LINKS | lexicon.SUBORDINATING)
            and not term.tagged("PREP")
            and term.key not in ("как", "так")
        )
    first_question = _first_question(runs) if asks else len(runs)
    return [Clause(tuple(run), place >= first_question or _asks_anyway(run)) for place, run in enumerate(runs)]


def _opens_a_clause(term: Term, previous: Term) -> bool:
    if term.word.gap == "-" or previous.tagged("PREP") or term.key in ("пусть", "пускай"):
        return False
    return (
        term.among(lexicon.LINKS) or term.among(lexicon.SUBORDINATING) or term.key in ("если", "при", "пока", "теперь")
    )


def _first_question(runs: Sequence[Sequence[Term]]) -> int:
    """In «Бью Клаву, можно?» only the end asks; in «Бью Клаву или Васю?» and «Если бью Клаву, что будет?» all does."""
    asking = (place for place, run in enumerate(runs) if any(term.among(lexicon.QUESTIONS) for term in run))
    last = len(runs) - 1
    return next(asking, 0 if runs[last][0].among(lexicon.DOUBTS) else last)


def _asks_anyway(run: Sequence[Term]) -> bool:
    return any(term.key in ("ли", "вопрос") for term in run[:3])

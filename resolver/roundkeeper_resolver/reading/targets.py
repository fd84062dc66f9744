"""Which of a clause's objects is the target of its action."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from roundkeeper_resolver.reading import lexicon
from roundkeeper_resolver.reading.names import Roster
from roundkeeper_resolver.reading.objects import Object
from roundkeeper_resolver.reading.statement import Action
from roundkeeper_resolver.reading.terms import Term
from roundkeeper_resolver.russian.declension import Case
from roundkeeper_resolver.russian.morphology import known_analyses

# How plainly an object is the target: its rank, lower is plainer, and the cases that its place calls for.
Fit = tuple[int, tuple[Case, ...]]
DIRECT, INDIRECT, LOOSE = 0, 1, 2
_GOVERNED: dict[str, tuple[Case, ...]] = {"по": ("dat",), "к": ("dat",), "ко": ("dat",), "против": ("gen",)}
_ORDINARY_WORD = 3  # what a lower-case «тень» loses to any true name


@dataclass(frozen=True, slots=True)
class Cast:
    """The roster as the actor sees it."""

    roster: Roster
    actor: str

    def suits(self, name: str, action: Action | None) -> bool:
        """Whether a fighter is the kind that the action is usually aimed at."""
        fighter, actor = self.roster.fighters[name], self.roster.fighters.get(self.actor)
        if action == "pickup" or fighter.out or name == self.actor:
            return action == "pickup" and fighter.out
        return (actor is not None and fighter.team == actor.team) == (action == "assist")

    def likelier_first(self, names: Iterable[str], action: Action | None) -> tuple[str, ...]:
        return tuple(sorted(dict.fromkeys(names), key=lambda name: (not self.suits(name, action), name == self.actor)))

    def may_suit(self, term: Term, action: Action | None) -> bool:
        return term.mention is None or any(self.suits(name, action) for name in term.mention.fits)


@dataclass(frozen=True, slots=True)
class Aim:
    object: Object
    names: tuple[str, ...]  # who fits: nobody, for a stranger
    rank: int
    case: Case  # the one that its place calls for


def aims_of(objects: Iterable[Object], action: Action | None, head: Term | None, cast: Cast) -> list[Aim]:
    """The objects that fit the action best. With no action, the clause is read as an attack."""
    fitting = _FITTING.get(action, _attacked)
    aims = []
    for each in objects:
        if not each.denied and (fit := fitting(each, head, cast)):
            rank, cases = fit
            aims.append(Aim(each, _names(each, cases, cast), rank + _ORDINARY_WORD * _is_ordinary(each.term), cases[0]))
    best = min((aim.rank for aim in aims), default=0)
    named = any(aim.names and aim.rank == best for aim in aims)
    return [aim for aim in aims if aim.rank == best and (aim.names or not named or is_named(aim))]


def is_named(aim: Aim) -> bool:
    """Whether a stranger has a name, and is no mere description."""
    return aim.object.stray is not None or aim.object.term.looks_like_a_name


def _names(found: Object, cases: tuple[Case, ...], cast: Cast) -> tuple[str, ...]:
    if found.stranger:
        return ()
    return found.term.mention.in_case(*cases) if found.term.mention else (cast.actor,)


def _is_ordinary(term: Term) -> bool:
    if term.mention is None or term.word.capitalised or len(term.mention.words) > 1:
        return False
    readings = known_analyses(term.word.key)
    return bool(readings) and all(reading.has("inan") and not reading.proper for reading in readings)


def _attacked(found: Object, head: Term | None, cast: Cast) -> Fit | None:
    preposition, cases = found.preposition, found.term.cases
    if found.under or (found.term.lemma == "себя" and preposition not in ("", "в", "по")):
        return None
    if found.owned:
        return _attacked_after_noun(found, found.owned, head, cast)
    if preposition in lexicon.AIMING:
        return DIRECT, _GOVERNED.get(preposition, ("acc",))
    if preposition in ("с", "со") and head and (head.among(lexicon.FIGHTING) or head.lemma == "бой"):
        return DIRECT, ("ins",)
    if preposition:
        return None
    if head is not None and head.tagged("NOUN") and "dat" in cases:
        return DIRECT, ("dat",)
    if head is None or head.tagged("NOUN"):
        return _bare(found, ("acc", "dat"))
    if "acc" in cases:
        return DIRECT, ("acc",)
    if "dat" in cases:
        return INDIRECT, ("dat",)
    return (LOOSE, ("nom",)) if not cases <= {"ins"} and not found.stranger or found.term.looks_like_a_name else None


def _attacked_after_noun(found: Object, noun: Term, head: Term | None, cast: Cast) -> Fit | None:
    """«топором Гуннара» and «в голову Миры» name the target; «из лука Свена» and «во имя Свена» do not."""
    cases = found.term.cases
    if noun.among(lexicon.CAUSES) or (noun.among(lexicon.ATTACK_NOUNS) and found.preposition):
        return None
    if noun is head or noun.among({"цель", "мишень"}):
        return INDIRECT, (("nom",) if "nom" in cases and noun is not head else ("gen", "dat"))
    if noun.among(lexicon.BODY) and found.preposition in ("", *lexicon.AIMING):
        return INDIRECT, ("gen", "dat")
    if cases.isdisjoint({"acc", "dat"}) or (found.term.mention and found.term.mention.possessive):
        return None
    return (INDIRECT, ("acc",)) if cast.may_suit(found.term, "attack") else None


def _bare(found: Object, wanted: tuple[Case, ...]) -> Fit | None:
    """A name with no verb. «Яна» by itself is her name as the roster has it; «Яну» may be either's."""
    cases = found.term.cases
    if "nom" in cases:
        return LOOSE, ("nom",)
    if cases.isdisjoint((*wanted, "gen")):
        return None
    return DIRECT if wanted[0] in cases else INDIRECT, wanted


def _assisted(found: Object, head: Term | None, cast: Cast) -> Fit | None:
    preposition, cases = found.preposition, found.term.cases
    if found.under and (preposition or "acc" in cases):
        return None
    if found.owned:
        if found.owned is head or found.owned.among(lexicon.ATTACK_NOUNS | lexicon.BODY | lexicon.LABELS):
            return (INDIRECT, ("dat", "gen")) if preposition not in lexicon.SOURCES else None
        return (INDIRECT, ("acc", "dat")) if not preposition or "dat" in cases else None
    if preposition in ("к", "ко", "для", "на") and cast.may_suit(found.term, "assist"):
        return LOOSE, ("dat", "gen")
    if preposition:
        return None
    if head is None or head.tagged("NOUN"):
        return _bare(found, ("dat", "acc"))
    wanted: Case = "dat" if head.among(lexicon.HELPING) or not head.tagged("tran") else "acc"
    if wanted in cases:
        return DIRECT, (wanted,)
    return None if cases <= {"ins"} or (found.stranger and not found.term.looks_like_a_name) else (LOOSE, (wanted,))


def _robbed(found: Object, head: Term | None, cast: Cast) -> Fit | None:
    preposition, cases = found.preposition, found.term.cases
    if found.under and found.under.tagged("INFN", "GRND"):
        return None
    if "gen" in cases and (preposition in lexicon.SOURCES or (found.owned and preposition not in ("для", "вместо"))):
        return DIRECT, ("gen",)
    if not preposition and not cases <= {"ins"}:
        return INDIRECT, ("gen", "acc", "nom")
    beside = found.term.mention and preposition in ("к", "ко", "рядом", "возле", "около", "под")
    return (LOOSE, ("dat", "gen", "ins")) if beside and cast.may_suit(found.term, "pickup") else None


_FITTING: dict[Action | None, Callable[[Object, Term | None, Cast], Fit | None]] = {
    "assist": _assisted,
    "pickup": _robbed,
    "pass": lambda found, head, cast: None,
}

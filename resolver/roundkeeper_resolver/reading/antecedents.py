"""The target of an action that names none, where the words just before it leave no choice."""

from collections.abc import Iterator, Sequence

from roundkeeper_resolver.reading import lexicon
from roundkeeper_resolver.reading.claims import Claim, head_of
from roundkeeper_resolver.reading.clauses import Clause
from roundkeeper_resolver.reading.moods import subject_term
from roundkeeper_resolver.reading.objects import objects_of
from roundkeeper_resolver.reading.targets import Cast
from roundkeeper_resolver.reading.terms import Term
from roundkeeper_resolver.russian.names import gender_of

_PRONOUNS = {
    **dict.fromkeys(("его", "него", "ему", "нему"), "m"),
    **dict.fromkeys(("ее", "нее", "ей", "ней"), "f"),
}


def antecedent(claim: Claim, clauses: Sequence[Clause], cast: Cast) -> Term | None:
    """«Подбегаю к Клаве и бью», «Клава меня достала. Бью её», «подбираю меч, который выронил Свен»."""
    place = next(place for place, clause in enumerate(clauses) if clause is claim.clause)
    gender = next((_PRONOUNS[term.key] for term in claim.clause.terms if term.key in _PRONOUNS), None)
    found = [term for clause in clauses[max(place - 2, 0) : place] for term in _in_view(clause, subjects=bool(gender))]
    if claim.action == "pickup":
        found += [term for clause in clauses[place + 1 : place + 2] for term in _describing(clause)]
    suiting = {
        name
        for clause in clauses
        for term in clause.terms
        if term.mention
        for name in term.mention.fits
        if cast.suits(name, claim.action)
    }
    found = [term for term in found if term.mention and term.mention.name != cast.actor]
    if len(suiting) != 1 or not found or any(term.mention and term.mention.name not in suiting for term in found):
        return None
    fighter = cast.roster.fighters[suiting.pop()]
    return found[-1] if gender in (None, fighter.gender or gender_of(fighter.name)) else None


def _in_view(clause: Clause, *, subjects: bool) -> Iterator[Term]:
    head = head_of(clause)
    if clause.question or clause.conditional or clause.has({"не"} | lexicon.EARLIER):
        return
    if head and head.among(lexicon.APPROACHING) and not head.tagged("3per", "past"):
        for each in objects_of(clause.terms, head):
            if each.preposition in ("к", "ко", "на", "в", "над", "") and not each.stranger:
                yield each.term
    elif subjects and len(clause.terms) > 1 and (subject := subject_term(clause)):
        yield subject


def _describing(clause: Clause) -> Iterator[Term]:
    if clause.terms[0].tagged("PRTF") or clause.terms[0].among({"который", "что"}):
        yield from (term for term in clause.terms if term.mention)

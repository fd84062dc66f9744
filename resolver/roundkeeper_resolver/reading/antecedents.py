"""The target of an action that names none, where the words around it leave no choice."""

from collections.abc import Iterator, Sequence

from roundkeeper_resolver.reading import lexicon
from roundkeeper_resolver.reading.claims import Claim, head_of
from roundkeeper_resolver.reading.clauses import Clause
from roundkeeper_resolver.reading.moods import is_a_condition, is_about_earlier, subject_term
from roundkeeper_resolver.reading.objects import Object, objects_of
from roundkeeper_resolver.reading.targets import Cast
from roundkeeper_resolver.reading.terms import Term
from roundkeeper_resolver.russian.names import gender_of

_REACH = 2  # clauses


def antecedent(claim: Claim, clauses: Sequence[Clause], cast: Cast) -> Term | None:
    """«Подбегаю к Клаве и бью», «Клава меня достала. Бью её», «подбираю меч, который выронил Свен»."""
    place = next(place for place, clause in enumerate(clauses) if clause is claim.clause)
    before = [clause for clause in clauses[max(place - _REACH, 0) : place] if _is_asserted(clause)]
    around = before + [clause for clause in clauses[place : place + _REACH] if _is_asserted(clause)]
    gender = next((lexicon.PRONOUNS[term.key] for term in claim.clause.terms if term.key in lexicon.PRONOUNS), None)
    found = [term for clause in before for term in _approached(clause)]
    if not found and _only_one_suits(claim, clauses, cast):
        found = [term for clause in before if gender for term in _spoken_of(clause)]
        found += [term for clause in around for term in _concerned(clause, claim, bool(gender))]
    named = {term.mention.name: term for term in found if term.mention and term.mention.name != cast.actor}
    name = next(iter(named)) if len(named) == 1 else None
    if name is None or not cast.suits(name, claim.action):
        return None
    return named[name] if gender in (None, cast.roster.fighters[name].gender or gender_of(name)) else None


def _is_asserted(clause: Clause) -> bool:
    return not (clause.question or is_a_condition(clause) or is_about_earlier(clause) or clause.has({"не", "спасибо"}))


def _only_one_suits(claim: Claim, clauses: Sequence[Clause], cast: Cast) -> bool:
    names = {name for clause in clauses for term in clause.terms if term.mention for name in term.mention.fits}
    return sum(cast.suits(name, claim.action) for name in names) == 1


def _fighters(clause: Clause) -> Iterator[Object]:
    return (each for each in objects_of(clause, head_of(clause)) if not each.stranger)


def _approached(clause: Clause) -> Iterator[Term]:
    head = head_of(clause)
    if head is None or head.tagged("past") or (head.tagged("3per") and subject_term(clause)):
        return
    closing_in = head.among(lexicon.APPROACHING, {"мстить", "отомстить"})
    for each in _fighters(clause):
        goal = each.place.preposition in ("к", "ко") and not head.among({"отступать", "отходить", "обращаться"})
        faced = closing_in and each.place.preposition in ("на", "в", "над", "") and "nom" not in each.term.cases
        if (goal or faced) and not each.place.under:
            yield each.term


def _spoken_of(clause: Clause) -> Iterator[Term]:
    if len(clause.terms) > 1 and (subject := subject_term(clause)):
        yield subject


def _concerned(clause: Clause, claim: Claim, pronoun: bool) -> Iterator[Term]:
    """The owner in «меч Свена мне нужен, подбираю», and who gains in «отвлекаю врага для Хельги, это помощь»."""
    describes = clause.terms[0].tagged("PRTF", "ADJF") or clause.terms[0].among({"который", "что"})
    for each in _fighters(clause):
        preposition, owned = each.place.preposition, each.place.owned
        owns = describes or preposition in lexicon.SOURCES or (owned is not None and not owned.among(lexicon.CAUSES))
        dative = not preposition and each.term.cases <= {"dat", "loc"} and clause.verb is not None
        gains = dative or preposition == "для" or (pronoun and preposition == "рядом")
        if (owns and claim.action == "pickup") or (gains and claim.action == "assist"):
            yield each.term

"""The target of an action that names none, where the words around it leave no choice."""

from collections.abc import Iterator, Sequence

from roundkeeper_resolver.reading import lexicon
from roundkeeper_resolver.reading.claims import Claim, head_of
from roundkeeper_resolver.reading.clauses import Clause
from roundkeeper_resolver.reading.moods import (
    is_a_condition,
    is_about_earlier,
    is_about_later,
    is_moot,
    subject_of,
    subject_term,
)
from roundkeeper_resolver.reading.objects import Object, objects_of
from roundkeeper_resolver.reading.targets import Cast
from roundkeeper_resolver.reading.terms import Term
from roundkeeper_resolver.russian.names import gender_of

_BEFORE, _AFTER = 4, 2  # how many clauses are looked at
_EXCLUDING = ("вместо", "кроме", "без", "как", "мимо", "про", "о")


def antecedent(claim: Claim, clauses: Sequence[Clause], cast: Cast) -> Term | None:
    """«Подбегаю к Клаве и бью», «Клава меня достала. Бью её», «подаю Ульфу патроны, это помощь»."""
    if claim.clause.has(lexicon.RELATIONS, lexicon.EMPTINESS, {"другой"}):  # «бью его напарника»
        return None
    place = next(place for place, clause in enumerate(clauses) if clause is claim.clause)
    before = [clause for clause in clauses[max(place - _BEFORE, 0) : place] if _is_asserted(clause)]
    after = [clause for clause in clauses[place : place + _AFTER] if _is_asserted(clause)]
    gender = next((lexicon.PRONOUNS[term.key] for term in claim.clause.terms if term.key in lexicon.PRONOUNS), None)
    found = [term for clause in before[-2:] for term in _approached(clause)]
    if not any(cast.may_suit(term, claim.action) for term in found) and _only_one_suits(claim, clauses, cast):
        pointed_at = gender is not None or claim.clause.has({"твой", "ваш", "тебя", "тебе", "вас", "вам"})
        pointed_at |= claim.action != "pickup" and any(clause.has(lexicon.CALLS) for clause in before)
        pointed_at |= _stands_alone(claim) and _one_is_named(clauses, cast)
        found = [term for clause in before if pointed_at for term in _spoken_of(clause)]
        found += [term for clause in before + after for term in _concerned(clause, claim, cast)]
        found = [term for term in found if cast.may_suit(term, claim.action)]
    named = {term.mention.name: term for term in found if term.mention and term.mention.name != cast.actor}
    name = next(iter(named)) if len(named) == 1 else None
    if name is None or not cast.suits(name, claim.action):
        return None
    return named[name] if gender in (None, cast.roster.fighters[name].gender or gender_of(name)) else None


def _is_asserted(clause: Clause) -> bool:
    if clause.has(lexicon.NEEDING) and clause.has(lexicon.WEAPONS, {"он", "она", "оно"}) and not clause.has({"мне"}):
        return not clause.question  # «Свену меч уже не нужен»
    supposed = is_a_condition(clause) and not is_moot(clause)
    recalled = clause.verb is not None and is_about_earlier(clause)
    elsewhen = supposed or recalled or is_about_later(clause)
    return not (clause.question or elsewhen or clause.has({"не", "спасибо"}, lexicon.SPARING, lexicon.JUDGEMENTS))


def _only_one_suits(claim: Claim, clauses: Sequence[Clause], cast: Cast) -> bool:
    names = {name for clause in clauses for term in clause.terms if term.mention for name in term.mention.fits}
    return sum(cast.suits(name, claim.action) for name in names) == 1


def _stands_alone(claim: Claim) -> bool:
    """«Атака», «подбор оружия»."""
    terms = claim.clause.terms
    return claim.head is terms[0] and len(terms) <= 2 and all(term.tagged("NOUN") for term in terms)


def _one_is_named(clauses: Sequence[Clause], cast: Cast) -> bool:
    """And not as one who is left, put off or called for: «ухожу от Клавы», «Клава подождёт», «Ульф, помоги»."""
    if any(clause.has_tag("futr", "impr") or clause.has({"далеко"}) for clause in clauses):
        return False
    others = [each for clause in clauses for each in _fighters(clause)]
    others = [each for each in others if each.term.mention and each.term.mention.name != cast.actor]
    return len(others) == 1 and others[0].place.preposition not in ("от", "за")


def _fighters(clause: Clause) -> Iterator[Object]:
    return (each for each in objects_of(clause, head_of(clause)) if not each.stranger)


def _approached(clause: Clause) -> Iterator[Term]:
    head = head_of(clause)
    if head is None or head.tagged("past") or (head.tagged("3per") and subject_term(clause)):
        return
    closing_in = head.among(lexicon.APPROACHING)
    for each in _fighters(clause):
        goal = each.place.preposition in ("к", "ко") and not head.among({"отступать", "отходить", "обращаться"})
        faced = closing_in and each.place.preposition in ("на", "в", "над", "") and "nom" not in each.term.cases
        if (goal or faced) and not each.place.under:
            yield each.term


def _spoken_of(clause: Clause) -> Iterator[Term]:
    """Whom a pronoun in a later clause may stand for."""
    return (each.term for each in _fighters(clause) if each.place.preposition not in _EXCLUDING)


def _concerned(clause: Clause, claim: Claim, cast: Cast) -> Iterator[Term]:
    """Whom the action must concern, even with no pronoun."""
    own = subject_of(clause, cast.actor) != "other" and not clause.has_tag("impr", "2per")
    for each in _fighters(clause):
        if each.place.preposition in _EXCLUDING:
            continue
        if claim.action == "assist":
            concerned = _gains(each, clause, own)
        elif claim.action == "pickup":
            concerned = _owns(each, clause)
        else:
            concerned = own and _is_faced(each, clause) and clause.span[1] <= claim.clause.span[0]
        if concerned or (own and _is_labelled(each, clause, claim)):
            yield each.term


def _is_labelled(fighter: Object, clause: Clause, claim: Claim) -> bool:
    """An action word that stands alone says what the deed beside it is: «Иду танцевать с Клавой. Атака»."""
    head = head_of(clause)
    deed = head is not None and not head.tagged("past") and not head.among(lexicon.HARMLESS - lexicon.APPROACHING)
    return _stands_alone(claim) and deed and fighter.place.preposition not in ("от", "за", "из")


def _gains(ally: Object, clause: Clause, own: bool) -> bool:
    """«Подаю Ульфу патроны, это помощь», «Ульф бьёт Клаву, я помогаю»."""
    verb = clause.verb
    if ally.term is subject_term(clause):
        attacks = verb is not None and verb.tagged("3per") and verb.among(lexicon.ATTACK_VERBS, lexicon.CHARGING)
        asks = clause.has({"просить", "попросить"}) and clause.has(lexicon.HELPING, lexicon.ASSIST_NOUNS)
        return attacks or asks or (clause.has({"чтобы", "чтоб"}) and not clause.has(lexicon.ASSIST_VERBS))
    given = ally.place.preposition == "для" or (not ally.place.preposition and "dat" in ally.term.cases)
    involved = ally.place.preposition != "от" and not (verb and verb.among(lexicon.HARMLESS))
    return own and (given or involved) and not clause.has(lexicon.GREETINGS) and len(clause.terms) > 1


def _owns(body: Object, clause: Clause) -> bool:
    """«Меч Свена мне нужен, подбираю», «подбираю меч, который выронил Свен»."""
    describes = clause.terms[0].tagged("PRTF", "ADJF") or clause.terms[0].among({"который", "что", "чем"})
    owned = body.place.owned is not None and not body.place.owned.among(lexicon.CAUSES)
    return describes or owned or body.place.preposition in lexicon.SOURCES or clause.has(lexicon.WEAPONS)


def _is_faced(enemy: Object, clause: Clause) -> bool:
    """«Замечаю Клаву и стреляю», «развлекаюсь с Клавой: удар саблей»."""
    if enemy.place.preposition in ("с", "со", "над") and "ins" in enemy.term.cases:
        return not clause.has(lexicon.HARMLESS) and not clause.has_tag("past")
    seen = clause.verb is not None and clause.verb.among(lexicon.SEEING) and not clause.verb.tagged("past")
    return seen and "acc" in enemy.term.cases and enemy.place.preposition in ("", "на") and not enemy.place.owned

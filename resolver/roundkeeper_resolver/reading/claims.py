"""What one clause says that the actor does."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from roundkeeper_resolver.reading import lexicon
from roundkeeper_resolver.reading.clauses import Clause
from roundkeeper_resolver.reading.objects import Object, objects_of
from roundkeeper_resolver.reading.statement import Action
from roundkeeper_resolver.reading.targets import DIRECT, Aim, Cast, aims_of, is_named
from roundkeeper_resolver.reading.terms import Term

# firm: it stands against any other claim. hint: it counts only where nothing else is claimed.
Force = Literal["firm", "hint", "denied"]
_PLAIN_NOUNS = lexicon.WEAPONS | lexicon.BODY | lexicon.LABELS | lexicon.ANYONE | lexicon.TENS | lexicon.CORRECTIONS
_INSISTING = lexicon.ATTACKING | lexicon.HELPING | lexicon.PICKUP_VERBS | lexicon.PASS_VERBS | lexicon.PASS_NOUNS
_NOBODY = frozenset({"ничего", "ничто", "никто", "никого", "никому"})


@dataclass(frozen=True, slots=True)
class Claim:
    clause: Clause
    action: Action | None
    aims: tuple[Aim, ...] = ()
    force: Force = "firm"
    head: Term | None = None  # none in a clause that leans on another's verb: «…, а Васю»


def claim_of(clause: Clause, inherited: Action | None, cast: Cast) -> Claim | None:
    """`clause` is about the actor. `inherited` is the action that a clause with no verb continues."""
    head = head_of(clause)
    objects = [each for each in objects_of(clause.terms, head) if not _is_the_actor_as_subject(each, cast)]
    if head is None:
        return _elliptic(clause, objects, inherited, cast)
    action = lexicon.ACTIONS.get(head.lemma)
    if _is_denied(clause, head):
        return _denial(clause, head, action, objects, cast)
    if action == "pass":
        return _pass(clause, head)
    if head.among(lexicon.TAKING):
        return _taking(clause, head, objects, cast)
    if action is None:
        return _by_object(clause, head, objects, cast)
    aims = tuple(aims_of(objects, action, head, cast))
    if head.tagged("NOUN") and clause.verb is None and not _is_a_heading(clause, head, aims):
        return Claim(clause, action, aims, "hint", head) if aims or is_plain(clause) else None
    return Claim(clause, action, aims, "firm" if aims or head.among(_INSISTING) else "hint", head)


def head_of(clause: Clause) -> Term | None:
    """The word that tells the action: «бью», «хочу УДАРИТЬ», «иду на ПОМОЩЬ», «УДАР по Клаве»."""
    verb = clause.verb
    if verb and not verb.among(lexicon.LIGHT | lexicon.CANCELLING):
        return verb
    before = None
    for term in clause.terms:
        if term.tagged("INFN") and not term.among(lexicon.LIGHT):
            return verb if before and before.mention and verb and not verb.among(lexicon.MODAL) else term
        governed = before is not None and before.tagged("PREP") and before.key not in ("в", "на")
        if term.tagged("NOUN") and term.lemma in lexicon.ACTIONS and (not governed or clause.has(lexicon.CANCELLING)):
            return term
        before = before if term.tagged("ADJF") else term
    return verb or next((term for term in clause.terms if term.tagged("INFN", "GRND")), None)


def is_plain(clause: Clause) -> bool:
    """Whether a clause with no verb holds nothing but what a declaration may: «топором Клаве», not «привет Клаве»."""
    governed = named = False
    for term in clause.terms:
        unlisted = term.tagged("NOUN", "UNKN") and not term.among(_PLAIN_NOUNS) and term.lemma not in lexicon.ACTIONS
        predicate = term.tagged("PRED", "ADJS", "PRTS", "COMP") or (
            named and term.tagged("ADJF") and term.tagged("nomn")
        )
        if ((unlisted and not governed) or predicate or term.among(lexicon.GREETINGS)) and not term.among(
            lexicon.CORRECTIONS
        ):
            return False
        governed = term.tagged("PREP") or (governed and term.tagged("ADJF"))
        named |= term.mention is not None
    return True


def _is_the_actor_as_subject(found: Object, cast: Cast) -> bool:
    mention = found.term.mention
    if mention is None or cast.actor not in mention.fits or found.preposition:
        return False
    declined = mention.fits[cast.actor] != {"nom"} and not found.term.opens_sentence and len(mention.fits) > 1
    return ("nom" in mention.fits[cast.actor] and not declined) or (found.owned is not None and len(mention.fits) == 1)


def _is_denied(clause: Clause, head: Term) -> bool:
    terms = clause.terms
    return clause.has(lexicon.CANCELLING - {"передумать"}) or any(
        (term.key == "не" and (after is head or after.tagged("VERB", "INFN", "PRED")))
        or (term.lemma == "передумать" and after.tagged("INFN"))
        or (term is head and head.tagged("NOUN") and after.key == "нет")
        for term, after in pairwise(terms)
    )


def _denial(clause: Clause, head: Term, action: Action | None, objects: Sequence[Object], cast: Cast) -> Claim | None:
    if action is None:
        idle = head.among({"делать", "предпринимать", "действовать", "ходить", "вмешиваться", "использовать", "брать"})
        waives = idle or clause.has(lexicon.CANCELLING) and clause.has({"раж", "бонус"})
        if waives and (clause.has(_NOBODY | lexicon.TURNS) or head.tagged("intr")):
            return Claim(clause, "pass", force="hint", head=head)
    aims = tuple(aims_of([replace(each, denied=False) for each in objects], action, head, cast))
    return Claim(clause, action, aims, "denied", head) if action or aims else None


def _pass(clause: Clause, head: Term) -> Claim | None:
    """«Пропускаю ход» and «жду», but not «пропускаю удар» or «жду итогов»."""
    governed = False
    for term in clause.terms:
        other = term.mention and "nom" not in term.cases or term.tagged("NOUN", "INFN") and term is not head
        if other and not governed and not term.among(lexicon.TURNS | lexicon.ANYONE):
            return None
        governed = term.tagged("PREP") or (governed and term.tagged("ADJF"))
    return Claim(clause, "pass", force="hint" if head.among(lexicon.WAITING) else "firm", head=head)


def _taking(clause: Clause, head: Term, objects: Sequence[Object], cast: Cast) -> Claim | None:
    """«Беру меч Свена» picks up; «беру Гуннара на прицел» and «хватаю Гуннара за горло» attack."""
    aims = aims_of(objects, "pickup", head, cast)
    figurative = clause.has({"прицел", "мушка", "себя", "цель"}) and not clause.has(lexicon.WEAPONS)
    owners = [aim for aim in aims if aim.rank == DIRECT or (aim.names and cast.may_suit(aim.object.term, "pickup"))]
    if owners and not figurative:
        return Claim(clause, "pickup", tuple(owners), head=head)
    if claim := _by_object(clause, head, objects, cast):
        return claim
    return Claim(clause, "pickup", force="hint", head=head) if clause.has(lexicon.WEAPONS) else None


def _by_object(clause: Clause, head: Term, objects: Sequence[Object], cast: Cast) -> Claim | None:
    """A verb of no known action means what its object suggests: «шинкую Гуннара», «прикарманиваю меч Свена»."""
    fetches = any(a.key == "за" and b.among(lexicon.WEAPONS) for a, b in pairwise(clause.terms))
    if fetches and head.among(lexicon.APPROACHING) and (bodies := aims_of(objects, "pickup", head, cast)):
        return Claim(clause, "pickup", tuple(bodies), head=head)
    if head.among(lexicon.HARMLESS) or head.tagged("GRND", "past") and not head.among(lexicon.LIGHT):
        return None
    looted = [
        each
        for each in objects
        if each.owned
        and each.owned.among(lexicon.WEAPONS)
        and "ins" not in each.owned.cases
        and each.preposition != "из"
    ]
    owners = [
        aim for aim in aims_of(looted, "pickup", head, cast) if aim.names and cast.may_suit(aim.object.term, "pickup")
    ]
    aims = aims_of(objects, None, head, cast)
    if owners and not aims:
        return Claim(clause, "pickup", tuple(owners), head=head)
    if (
        clause.has({"бонус", "плюс"})
        and (helped := aims_of(objects, "assist", None, cast))
        and head.among({"давать", "дать"})
    ):
        return Claim(clause, "assist", tuple(helped), head=head)
    aims = [aim for aim in aims if cast.may_suit(aim.object.term, None) or cast.may_suit(aim.object.term, "pickup")]
    if not aims:
        return None
    firm = any(aim.names or is_named(aim) or clause.has(lexicon.WEAPONS) for aim in aims)
    return Claim(clause, None, tuple(aims), "firm" if firm else "hint", head)


def _is_a_heading(clause: Clause, head: Term, aims: Sequence[Aim]) -> bool:
    """«Помощь Хельге» declares. «Помощь Хельги» beside an attack only explains a bonus."""
    if head.among(lexicon.ASSIST_NOUNS) and any(term.tagged("NUMB") for term in clause.terms):
        return False
    return any(aim.object.owned is None or "dat" in aim.object.term.cases for aim in aims)


def _elliptic(clause: Clause, objects: Sequence[Object], inherited: Action | None, cast: Cast) -> Claim | None:
    action = None if inherited == "pass" else inherited
    if action is None and any(_holds_a_dead_mans_weapon(each, cast) for each in objects):
        action = "pickup"
    if any(term.tagged("PRTF") for term in clause.terms[:1]) and not any(
        each.term.mention and not each.under for each in objects
    ):
        return None
    aims = tuple(aims_of(objects, action, None, cast))
    if not aims and action and any(each.preposition == "по" for each in objects):
        action, aims = None, tuple(aims_of(objects, None, None, cast))
    if not aims:
        rejected = tuple(aims_of([replace(each, denied=False) for each in objects], action, None, cast))
        return Claim(clause, action, rejected, "denied") if rejected else None
    firm = is_plain(clause) or any(aim.rank == DIRECT for aim in aims)
    return Claim(clause, action, aims, "firm" if firm else "hint")


def _holds_a_dead_mans_weapon(found: Object, cast: Cast) -> bool:
    weapon = found.owned
    taken = weapon is not None and weapon.among(lexicon.WEAPONS) and "ins" not in weapon.cases and not found.preposition
    return taken and not found.stranger and cast.may_suit(found.term, "pickup")

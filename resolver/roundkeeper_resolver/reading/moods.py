"""What kind of remark a clause is, whatever action it names."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from roundkeeper_resolver.reading import lexicon
from roundkeeper_resolver.reading.clauses import Clause
from roundkeeper_resolver.reading.targets import Cast
from roundkeeper_resolver.reading.terms import Term

_BONUS = frozenset({"раж", "рейдж", "бонусный", "бонуска", "дополнительный", "доп", "бонусом"})
_BLOWS = lexicon.ATTACK_NOUNS | {"бросок", "цель", "атаковать"}


def subject_of(clause: Clause, cast: Cast) -> Literal["actor", "other", "last named", "same"]:
    """Who does the clause's finite verb. «same» is whoever did the last one."""
    verb = clause.verb
    if (
        verb is None
        or verb.tagged("1per", "2per", "impr")
        or any(term.key in ("я", "мой", "моя") for term in clause.terms)
    ):
        return "actor"
    subject = subject_term(clause)
    if subject and subject.mention:
        return "actor" if "nom" in subject.mention.fits.get(cast.actor, ()) else "other"
    if any(term.key in ("он", "она", "тот", "та") for term in clause.terms):
        return "last named"
    if verb.tagged("plur") or (subject and not subject.among(lexicon.LABELS)):
        return "other"
    return "actor" if subject or verb.lemma == "быть" else "same"


def subject_term(clause: Clause) -> Term | None:
    """The first name or person in the nominative. After the verb, one that may be an object is taken for that."""
    past_verb = governed = False
    for term in clause.terms:
        person = term.mention or (term.tagged("NOUN") and (term.tagged("anim") or term.looks_like_a_name))
        if person and not governed and "nom" in term.cases and not (past_verb and term.cases & {"acc", "dat"}):
            return term
        past_verb |= term.tagged("VERB")
        governed = term.tagged("PREP") or (governed and term.tagged("ADJF"))
    return None


def is_an_aside(clause: Clause) -> bool:
    """A purpose, a wish or a description: «чтобы помочь Хельге», «ударил бы», «прикрывая Хельгу»."""
    verb = clause.verb
    if clause.has(lexicon.SUBORDINATING) or (clause.has(lexicon.UNREAL) and not clause.conditional):
        return not (
            verb and verb.tagged("1per") and clause.has({"можно", "жаль", "жалко", "б"}) and not clause.has({"можно"})
        )
    return verb is None and any(term.tagged("GRND") for term in clause.terms[:2]) and not clause.has({"не"})


def is_about_later(clause: Clause) -> bool:
    return (
        clause.has(lexicon.LATER)
        and (clause.has({"раунд", "ход", "раз", "же"}) or clause.verb is None)
        and not clause.has(_BLOWS - {"атаковать"})
        or any(term.among(lexicon.LATER) and after.among({"раунд", "ход"}) for term, after in pairwise(clause.terms))
    )


def is_an_address(sentence: Sequence[Clause]) -> bool:
    """Whether the sentence speaks to someone, so that a bare name in it may be whom."""
    return any(
        term.tagged("impr", "2per") or term.among(lexicon.GREETINGS) or term.key in ("за", "давай")
        for clause in sentence
        for term in clause.terms
    )


def is_a_correction(clause: Clause) -> bool:
    keys = [term.key for term in clause.terms]
    if clause.has(lexicon.DOUBTS) or keys[:2] == ["а", "лучше"]:
        return False
    if "нет" in keys and not is_a_retraction(clause):
        return keys[0] == "нет" and len(keys) > 1 and (clause.terms[1].mention is not None or clause.verb is not None)
    return clause.has(lexicon.CORRECTIONS) or keys[:2] == ["то", "есть"] or keys[-2:] == ["в", "виду"]


def is_a_retraction(clause: Clause) -> bool:
    small = lexicon.RETRACTIONS | lexicon.LINKS | {"я", "все", "это", "заявка"}
    return clause.has(lexicon.RETRACTIONS) and all(
        term.among(small) or term.tagged("PRCL", "INTJ") for term in clause.terms
    )


def asks_for_a_ten(clause: Clause) -> bool:
    """«если десятка», «при раже», «на крите», «если завалю»."""
    if clause.conditional:
        verb = clause.verb
        kills = verb is not None and verb.tagged("1per") and verb.among(lexicon.KILLS)
        return (kills or clause.has(lexicon.TENS | _BONUS)) and not clause.has({"не"})
    terms = [term for term in clause.terms if not term.among(lexicon.LINKS) and not term.tagged("ADJF")]
    return (
        len(terms) > 1
        and terms[0].key in ("при", "на", "в")
        and any(term.among(lexicon.TENS - {"ярость"}) for term in terms[1:3])
        and (terms[0].key != "в" or not terms[0].word.text.isalpha() or terms[0].word.text.isascii())
    )


def is_about_the_bonus(clause: Clause) -> bool:
    """«боевой раж», «бонусная атака», «вторым бью», but not «бью в надежде на раж»."""
    named = False
    for place, term in enumerate(clause.terms):
        after = clause.terms[place + 1] if place + 1 < len(clause.terms) else None
        second = term.lemma == "второй" and (term.key == "вторым" or (after is not None and after.among(_BLOWS)))
        bare_bonus = (
            term.key == "бонус" and clause.verb is None and not any(each.tagged("NUMB") for each in clause.terms[:6])
        )
        if (second or bare_bonus or term.among(_BONUS)) and (not named or "ins" in term.cases):
            return True
        named |= term.mention is not None
    return False


def is_moot(condition: Clause, cast: Cast) -> bool:
    """Whether it only asks that the action be possible: «если он ещё жив», «если можно»."""
    names = {term.mention.name for term in condition.terms if term.mention} - {cast.actor}
    return len(names) <= 1 and (condition.has(lexicon.MOOT | lexicon.KILLS) or condition.terms[-1].key == "нет")

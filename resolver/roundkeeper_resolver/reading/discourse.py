"""Sorts a text's claims: what the actor does now, does on a ten, does only if, and merely talks about."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from roundkeeper_resolver.reading import lexicon
from roundkeeper_resolver.reading.claims import Claim, claim_of
from roundkeeper_resolver.reading.clauses import Clause
from roundkeeper_resolver.reading.moods import (
    asks_for_a_ten,
    is_a_correction,
    is_a_retraction,
    is_an_address,
    is_an_aside,
    is_about_later,
    is_about_the_bonus,
    is_moot,
    subject_of,
)
from roundkeeper_resolver.reading.statement import Action
from roundkeeper_resolver.reading.targets import DIRECT, Cast, is_named

# now: this round's action. bonus: the rage attack. moot: if that cannot be done. contingent: on another condition.
Scope = Literal["now", "bonus", "moot", "contingent"]


@dataclass(slots=True)
class Group:
    """The claims that together make one declaration."""

    scope: Scope
    conditional: bool = False
    claims: list[Claim] = field(default_factory=list)
    clauses: list[Clause] = field(default_factory=list)  # all but its condition
    retracted: bool = False  # taken back, with nothing in its place


class Discourse:
    def __init__(self, sentences: Sequence[Sequence[Clause]], cast: Cast, *, roll_comment: bool) -> None:
        self.now = Group("now")
        self.others: list[Group] = []
        self.says_more = False
        self._cast = cast
        self._roll_comment = roll_comment
        self._group = self.now
        self._action: Action | None = None  # what a clause with no verb continues
        self._correcting = False
        self._someone_else = False  # the last subject was not the actor
        self._others_named = False
        self._recalling = False
        self._moved_on = any(clause.has(lexicon.NOW - {"этот"}) for sentence in sentences for clause in sentence)
        for sentence in sentences:
            self._read(sentence)

    def _read(self, sentence: Sequence[Clause]) -> None:
        if self._group.claims or self._group.conditional:
            self._group = self.now
        self._recalling = later = talking = False
        made: list[Group] = []
        addressed = is_an_address(sentence)
        for clause in sentence:
            later = is_about_later(clause) or (later and not clause.has(lexicon.NOW))
            talking = not self._is_own(clause, talking) or later
            self._others_named |= any(t.mention and t.mention.name != self._cast.actor for t in clause.terms)
            self._open_group(clause)
            if talking or (clause.conditional and (clause.verb or self._group.scope != "bonus")):
                talking &= not clause.conditional and not is_an_aside(clause)
                continue
            self._group.clauses.append(clause)
            if claim := self._claim(clause, addressed):
                self._add(claim)
                made.append(self._group)
            elif is_a_retraction(clause) and self._group.claims:
                self._group.retracted = True
            self._correcting = claim is None and (self._correcting or is_a_correction(clause))
        self._attach_trailing_condition(sentence[-1], made)
        self.says_more |= any(clause.question for clause in sentence) or (
            not made and sum(len(c.terms) for c in sentence) > 2
        )

    def _is_own(self, clause: Clause, talking: bool) -> bool:
        """Whether the clause may tell the actor's deed. One with no verb goes on with what the last was about."""
        if clause.question or is_an_aside(clause):
            return False
        verb = clause.verb
        if verb is None:
            return not (talking and clause.terms[0].among(lexicon.ADDING))
        subject = subject_of(clause, self._cast)
        if subject != "same":
            self._someone_else = subject == "other" or (subject == "last named" and self._others_named)
        if verb.tagged("impr", "2per") and not verb.among(lexicon.LIGHT):
            return self._roll_comment and verb.among(lexicon.ATTACK_VERBS)
        return not self._someone_else or (verb.tagged("past") and subject == "same" and clause.terms[0].opens_sentence)

    def _open_group(self, clause: Clause) -> None:
        if clause.question:
            return
        group = self._group
        if asks_for_a_ten(clause):
            if group.scope == "bonus" and group.claims and not group.conditional:
                group.conditional = True
            else:
                self._open(Group("bonus", conditional=True))
        elif clause.conditional and not (group.scope == "bonus" and not group.claims):
            self._open(Group("moot" if is_moot(clause, self._cast) else "contingent", conditional=True))
        elif clause.has({"иначе"}):
            self._open(Group("moot" if group.scope == "moot" else "contingent", conditional=True))
        elif is_about_the_bonus(clause) and group.scope != "bonus":
            self._open(Group("bonus"))

    def _open(self, group: Group) -> None:
        self._group = group
        self.others.append(group)

    def _claim(self, clause: Clause, addressed: bool) -> Claim | None:
        claim = claim_of(clause, "attack" if self._group.scope == "bonus" else self._action, self._cast)
        self._recalling = clause.has(lexicon.EARLIER) or (self._recalling and not clause.has(lexicon.NOW))
        if claim is None:
            return None
        if claim.head is None:
            return self._leaning(claim, addressed)
        if claim.action and (claim.aims or claim.force != "hint" or not self._group.claims):
            self._action = claim.action
        verb = clause.verb
        if verb and verb.tagged("past") and verb.lemma not in ("решить", "передумать") and claim.force != "denied":
            return self._past(claim)
        recalled = verb is None and clause.has({"прошлый", "предыдущий"})
        return None if recalled else claim

    def _past(self, claim: Claim) -> Claim | None:
        """«Ударил Клаву» may be this round's deed; «в прошлом раунде бил», «хотел ударить» and «завалил!» are not."""
        verb = claim.clause.verb
        if verb is None or self._recalling or not claim.aims or (verb.among(lexicon.MODAL) and verb.lemma != "быть"):
            return claim if claim.action == "pass" and not self._recalling and verb is claim.head else None
        return replace(claim, force="hint") if self._moved_on or verb.tagged("impf") and verb.lemma != "быть" else claim

    def _leaning(self, claim: Claim, addressed: bool) -> Claim | None:
        """A name with no verb: the target, another target, or someone who is only spoken to or of."""
        clause, aim = claim.clause, claim.aims[0]
        if clause.has({"прошлый", "предыдущий"}):
            return None
        if claim.force == "denied":
            return claim
        if (
            clause.terms[0].among(lexicon.ADDING)
            and self._group.claims
            and (len(clause.terms) == 2 or aim.rank == DIRECT)
        ):
            return replace(claim, force="firm")
        suits = self._cast.may_suit(aim.object.term, claim.action)
        targeted = any(each.aims for each in self._group.claims[-3:])
        if not aim.names:
            return self._leaning_stranger(claim, targeted)
        if (addressed and aim.case == "nom") or claim.force == "hint":
            return replace(claim, force="hint") if self._roll_comment and suits else None
        if claim.action == "assist" and targeted and not suits:
            return None
        return claim

    def _leaning_stranger(self, claim: Claim, targeted: bool) -> Claim | None:
        aim = claim.aims[0]
        term = aim.object.term
        if is_named(aim) and (aim.case != "nom" or not targeted):
            return replace(claim, force="firm" if aim.case != "nom" or self._action else "hint")
        if self._correcting or (not targeted and (self._action or aim.object.preposition) and aim.case != "nom"):
            return replace(claim, force="firm" if self._correcting or aim.object.preposition else "hint")
        alone = len(claim.clause.terms) <= 2 and term.opens_sentence and not targeted
        described = aim.case != "nom" and term.tagged("anim", "ADJF") and term.tagged("accs", "datv", "gent")
        resembles = term.word.capitalised and bool(self._cast.roster.resembling(term.key))
        return replace(claim, force="hint") if alone and (described or resembles) else None

    def _add(self, claim: Claim) -> None:
        group = self._group
        replaces = self._correcting or is_a_correction(claim.clause)
        if replaces and claim.force == "firm" and (claim.aims or claim.action == "pass" or claim.head):
            group.claims.clear()
            group.retracted = False
        group.claims.append(claim)

    def _attach_trailing_condition(self, last: Clause, made: Sequence[Group]) -> None:
        """In «бью Васю, если выпадет десятка» the condition comes after its claim."""
        group = self._group
        if not made or group.claims or not group.conditional or not (last.conditional or asks_for_a_ten(last)):
            return
        owner = made[-1]
        if owner is self.now and owner.claims and (group.scope != "bonus" or len(owner.claims) > 1 or last.conditional):
            group.claims.append(owner.claims.pop())

"""Whom a clause is aimed at (D2, D3)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from roundkeeper_resolver.names.roster import Mention
from roundkeeper_resolver.reading.clauses import Clause
from roundkeeper_resolver.reading.frames import Frame
from roundkeeper_resolver.reading.groups import number_in
from roundkeeper_resolver.reading.roles import subject_of
from roundkeeper_resolver.reading.steps import Fault, Span, Speaker, Wish
from roundkeeper_resolver.reading.tokens import Token, relation
from roundkeeper_resolver.reading.vocabulary import Action, Vocabulary
from roundkeeper_resolver.russian.declension import Case
from roundkeeper_resolver.russian.names import nominative

MOST_CANDIDATES = 10


@dataclass
class Aim:
    targets: list[str] = field(default_factory=list)
    fault: Fault | None = None
    pointer: Token | None = None  # «его», «того же»: the rest of the text must tell who that is
    doubted: Span | None = None  # the word that the fault is about
    at_a_thing: bool = False  # «рублю канат»
    words: list[Token] = field(default_factory=list)  # those that were taken for its targets

    def __bool__(self) -> bool:
        return bool(self.targets or self.fault)


def suits(names: Iterable[str], action: Action | None, speaker: Speaker) -> bool:
    """Whether all of them can be its targets. A bare name is taken for an attack's."""
    wanted = action.target if action else "enemy"
    return all(
        (action is not None and action.or_oneself)
        if name == speaker.fighter.name
        else wanted in ("anyone", relation(name, speaker))
        for name in names
    )


class Targets:
    """Those of one frame."""

    def __init__(self, clause: Clause, frame: Frame, speaker: Speaker, vocabulary: Vocabulary) -> None:
        self._clause, self._frame, self._speaker, self._action = clause, frame, speaker, frame.action
        bound = {token.preposition for token in frame.tokens if token.is_a("person")}
        self._links = vocabulary.links(frame.action) | bound

    def aim(self) -> Aim:
        people = self._people()
        aim = Aim(words=people)
        for token in people:
            self._add(aim, token)
            aim.doubted = aim.doubted or ((token.start, token.end) if aim.fault else None)
        if len(aim.targets) > 1 and any(token.is_a("or") for token in self._clause.tokens[1:]):
            aim.fault = Fault("ambiguous_target", tuple(aim.targets))
        elif aim.fault:
            aim.fault = replace(aim.fault, beside=tuple(aim.targets))
        aim.targets = [] if aim.fault else list(dict.fromkeys(aim.targets))
        # «Глушу связь дронам»
        are_bystanders = all(token.cases <= {"dat", "loc"} and not token.preposition for token in people)
        things = [token for token in self._clause.tokens if not people or (are_bystanders and token.is_a("thing"))]
        aim.at_a_thing = any(map(self._is_a_thing_aimed_at, things))
        return aim

    def _people(self) -> list[Token]:
        """«Бью Клаву мечом Жоры», «помогаю Ульфу с Клавой»: only those in the surest role count."""
        placed = [token for token in self._clause.tokens if self._may_be_a_target(token)]
        if self._action and not self._action.needs_target:
            placed = [token for token in placed if not token.is_a("stranger")]
            placed = [token for token in placed if not token.is_a("muted")] or placed  # «от Тролля к Лине»
        named = [token for token in placed if token.mention]
        fitting = [token for token in named if self._fitting(token)]
        people = [token for token in placed if self._is_governed(token)]
        if not any(token in fitting for token in people) and self._action and self._action.outranks:
            people = fitting or people or [token for token in named if "dat" in token.cases]  # «помогаю в атаке Хельге»
        surest = min(
            people, key=lambda token: (token not in fitting, token not in named, bool(token.owns)), default=None
        )
        return [
            token
            for token in people
            if surest and (token is surest or token.is_a("in_a_list") or self._is_a_peer(token, surest, fitting))
        ]

    def _is_a_peer(self, token: Token, surest: Token, fitting: Sequence[Token]) -> bool:
        if not token.mention or bool(token.owns) != bool(surest.owns):
            return False
        is_alike = token.preposition == surest.preposition and not token.cases.isdisjoint(surest.cases)
        return is_alike or (token in fitting and surest in fitting)

    def _fitting(self, token: Token) -> list[str]:
        names = token.mention.fits if token.mention else ()
        return [name for name in names if suits([name], self._action, self._speaker)]

    def _may_be_a_target(self, token: Token) -> bool:
        verb = self._clause.verb
        if not token.is_a("person", "owner") or token.denied or (token.is_a("self") and "nom" in token.cases):
            return False
        is_passive = verb is None or verb.tagged("1per") or verb.is_a("receiving") or self._clause.has("target", "doom")
        is_told = self._action is not None and self._action.of_another
        if not (is_passive or is_told) and token is subject_of(self._clause):
            return False
        if token.is_a("owner") or (token.owns and "owner" in self._links):
            return "owner" in self._links
        if token.owns and self._action and self._action.loose and self._action.target == "ally":
            return token.owns in self._frame.tokens or token.owns.is_a("body", "wound")
        if owned := token.owns:
            is_a_part = owned.is_a("body", "action", "blow", "label") and owned.preposition in self._links
            is_a_part |= owned.is_a("blow") and "dat" in token.cases and not owned.is_a("muted")
            return not owned.is_a("person") and (is_a_part or owned in self._frame.tokens)
        return token in self._frame.tokens or (
            token.preposition in self._links and (token.cases != {"ins"} or bool(token.preposition))
        )

    def _is_governed(self, token: Token) -> bool:
        """«Помогаю Хельге атаковать Гуннара» is not aimed at Гуннар."""
        governor = token.governor
        if self._frame.is_a_term and not any(own.is_verbal for own in self._frame.tokens):
            return True  # «насылаю на Орка молнию»
        if governor is None or governor in self._frame.tokens or governor.is_a("light", "going", "flying"):
            return True
        is_a_part = not governor.is_verbal and not governor.is_a("muted") and governor.is_a("blow")
        return (is_a_part and bool(self._fitting(token))) or (governor.tagged("PRTF") and token.is_a("fallen"))

    def _add(self, aim: Aim, token: Token) -> None:
        speaker = self._speaker
        if token.is_a("stranger"):
            aim.fault = aim.fault or self._unknown(token)
        elif token.mention:
            self._add_named(aim, token, token.mention)
        elif token.is_a("oneself"):
            is_meant = "acc" in token.cases or (self._action is not None and self._action.target == "ally")
            aim.targets += [speaker.fighter.name] * is_meant
        elif token.is_a("everyone", "any", "nearest"):
            later = (other.mention for other in self._clause.names if other.start > token.start)
            spared = {name for mention in later if mention for name in mention.fits}
            names = [name for name in speaker.roster.fighters if name not in spared | speaker.unseen]
            is_a_boast = self._clause.verb is not None and self._clause.verb.tagged("futr")
            suitable = [name for name in names if suits([name], self._action, speaker)]
            self._add_several(aim, suitable, token.is_a("everyone") and not is_a_boast)
        else:
            aim.pointer = token

    def _unknown(self, token: Token) -> Fault:
        """«Грифона Ульфа» suggests Ульф, and is no word to keep as an alias."""
        owner = next((other.mention for other in self._clause.names if other.owns is token), None)
        cases: tuple[Case, ...] = (*self._cases(token), "nom", "acc", "dat")
        case = next((case for case in cases if case in token.cases), cases[-1])
        word = nominative(token.text, case) if not number_in(token.key) else token.key
        known, roster = owner or token.mention, self._speaker.roster
        alike = known.candidates if known else roster.resembling(token.key) or roster.resembling(word)
        seen = [name for name in alike if name not in self._speaker.unseen]
        seen.sort(key=lambda name: not suits([name], self._action, self._speaker))
        is_a_name = token.is_a("unlisted", "proper")
        is_a_name |= token.capitalised and (len(self._clause.tokens) == 1 or token.start > 0)
        return Fault("unknown_target", tuple(seen[:MOST_CANDIDATES]), None if owner else word, not (is_a_name or seen))

    def _add_named(self, aim: Aim, token: Token, mention: Mention) -> None:
        fits = mention.in_case(*self._cases(token))
        seen = [name for name in fits if name not in self._speaker.unseen]
        is_of_the_fallen = self._action is not None and self._action.target == "fallen"
        present = [name for name in seen if self._speaker.roster.fighters[name].out == is_of_the_fallen]
        is_one_group = len({(number_in(name) or (name,))[0] for name in fits}) == 1
        if len(fits) == 1 or (is_one_group and len(present) <= 1):
            aim.targets += present or fits[:1]
            return
        before = next((other for other in self._clause.tokens if other.end + 1 == token.start), token)
        are_all = before.number == len(present) if before.is_a("count") else mention.plural and not before.is_a("of")
        names = present if present and (are_all or is_one_group) else seen
        self._add_several(aim, sorted(names, key=lambda name: name not in self._fitting(token)), are_all)

    def _add_several(self, aim: Aim, names: Sequence[str], are_all_meant: bool) -> None:
        wish: Wish | None = "nearest" if self._clause.has("nearest") else "any" if self._clause.has("any") else None
        if are_all_meant and not wish:
            aim.targets += names
        else:
            candidates = tuple(names if wish else names[:MOST_CANDIDATES])
            aim.fault = aim.fault or Fault("ambiguous_target", candidates, wish=wish)

    def _cases(self, token: Token) -> tuple[Case, ...]:
        """Those that tell «бью Яну» from «по Яну»."""
        verb = self._clause.verb
        if token.preposition:
            return ("dat",) if token.is_a("after_dative") else ("acc", "gen")
        if token.owns or verb is None:
            return ("gen",) if token.owns else ("nom",) if self._clause.has("target") else ()
        things = [other for other in self._clause.tokens if other.tagged("NOUN") and "acc" in other.cases]
        if verb.tagged("intr") or any(not other.preposition for other in things):
            return ("dat",)
        return () if things and verb.is_a("light") else ("acc",)

    def _is_a_thing_aimed_at(self, token: Token) -> bool:
        is_object = "acc" in token.cases or token.is_a("after_dative")
        is_a_thing = token.tagged("NOUN") and (
            not token.is_a("listed") or token.is_a("cover", "item") or token.classes >= {"weapon", "aimed_at"}
        )
        is_free = token not in self._frame.tokens and not token.owns and not token.denied
        return is_a_thing and is_object and is_free and token.preposition in self._links

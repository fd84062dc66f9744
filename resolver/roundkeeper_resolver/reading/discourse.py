"""Puts clauses together as deeds. `fragments` takes those that name none, and `draft_list` places each deed."""

from collections.abc import Sequence

from roundkeeper_resolver.reading.clauses import Clause
from roundkeeper_resolver.reading.draft_list import DraftList
from roundkeeper_resolver.reading.drafts import Draft
from roundkeeper_resolver.reading.fragments import Fragments, is_a_fragment
from roundkeeper_resolver.reading.frames import Frame, frames_of, is_denied
from roundkeeper_resolver.reading.manner import Manner, manner_of
from roundkeeper_resolver.reading.modality import Modality
from roundkeeper_resolver.reading.steps import MOST_STEPS, Speaker
from roundkeeper_resolver.reading.targets import Aim, Targets
from roundkeeper_resolver.reading.vocabulary import Vocabulary


class Discourse:
    def __init__(self, speaker: Speaker, vocabulary: Vocabulary) -> None:
        self._speaker, self._vocabulary = speaker, vocabulary
        self.said = DraftList(speaker, vocabulary)
        self._fragments = Fragments(self.said, speaker, vocabulary)
        self.refusals: list[Draft] = []  # «не атакую», «ничего не делаю»
        self.denied: set[Clause] = set()
        self._chosen_in: Clause | None = None

    def read(self, clauses: Sequence[Clause], modalities: Sequence[Modality]) -> None:
        for place, (clause, modality) in enumerate(zip(clauses, modalities, strict=True)):
            neighbours = (clauses[other] if 0 <= other < len(clauses) else None for other in (place - 1, place + 1))
            before, after = (other if other and other.sentence == clause.sentence else None for other in neighbours)
            if len(self.said.drafts) > MOST_STEPS:
                break
            if modality == "aside":
                self.said.condition = None
                continue
            self.said.note_correction(clause)
            if place and clauses[place - 1] in self.denied and _is_denied_too(clause):
                self.denied.add(clause)
                modality = "unreal"
            self._read_one(clause, modality, before, after)
            if after is None or ")" in after.tokens[0].gap:
                self._end_sentence(clause)
        if self._chosen_in and self.said.waiting:  # no deed has followed it
            if deeds := [draft for draft in self.said.drafts if not draft.is_other]:
                deeds[-1].manner |= self.said.waiting
            else:
                self.said.drafts.append(Draft(None, Aim(), self.said.waiting, [self._chosen_in]))

    def _read_one(self, clause: Clause, modality: Modality, before: Clause | None, after: Clause | None) -> None:
        if modality == "condition" or (after and modality != "asked" and self._is_a_bare_condition(clause)):
            is_a_second_part = self.said.condition is before and before is not None and self.said.is_chosen(before)
            self.said.condition = self.said.condition if is_a_second_part else clause  # «если десятка и он упадёт»
        elif self._spreads(clause, modality):
            self._widen(self.said.drafts[-1], clause)
        elif modality in ("done", "told") or (modality == "purpose" and before and self._is_the_point(clause, before)):
            self._take(clause, before, after, is_weak=modality == "told" and not _leads_into(after))
        elif modality in ("others", "elsewhen", "unreal") and clause.names:
            self._take_told_of_another(clause)
        elif modality == "purpose" and before and self.said.drafts and before in self.said.drafts[-1].clauses:
            self._explain(self.said.drafts[-1], clause)

    def _spreads(self, clause: Clause, modality: Modality) -> bool:
        """«Молния в Орка, с него перескакивает на Тролля»."""
        last, verb = next(reversed(self.said.drafts), None), clause.verb
        if not (last and last.action and last.action.loose and last.aim.targets and verb) or self.said.condition:
            return False
        is_its_own = verb.is_a("spreading") and verb.tagged("3per", "GRND") and not verb.denied
        is_anothers = any(not token.preposition for token in clause.names)
        is_onward = last.needs_target and any(token.is_a("aimed_at") for token in clause.names)
        return is_its_own and is_onward and not (is_anothers or modality == "asked" or clause.has("would"))

    def _widen(self, draft: Draft, clause: Clause) -> None:
        aim = Targets(
            clause, Frame(draft.action, [clause.verb or clause.opening]), self._speaker, self._vocabulary
        ).aim()
        names = list(dict.fromkeys([*draft.aim.targets, *aim.targets]))
        draft.aim = aim if aim.fault else Aim(names, words=[*draft.aim.words, *aim.words])
        draft.clauses.append(clause)

    def _is_a_bare_condition(self, clause: Clause) -> bool:
        """«Будет десятка — Васю», «упадёт — Шамана»."""
        verb = clause.verb
        if not self.said.drafts or clause.has("name", "idle", "action", "blow") or (verb and not verb.tagged("futr")):
            return False
        return self.said.is_chosen(clause) or (verb is not None and verb.is_a("fallen_state"))

    def _is_the_point(self, purpose: Clause, before: Clause) -> bool:
        """«Трачу реакцию, чтобы выстрелить», «подбегаю, чтобы ударить Орка», «стреляю, чтобы подавить»."""
        last = (
            self.said.drafts[-1]
            if self.said.drafts and self.said.drafts[-1].clause.sentence == purpose.sentence
            else None
        )
        frames = [frame for frame in frames_of(purpose, self._vocabulary) if frame.action]
        actions = [frame.action for frame in frames if frame.action]
        if not actions or (purpose.verb and purpose.verb not in frames[0].tokens[1:]):
            return False
        if last and last.action and last.action.name in actions[0].outranks:
            return not purpose.names
        is_a_means = last is not None and bool(last.is_other or before.has("going")) and not purpose.has("stranger")
        is_a_means &= bool(last and last.is_other) or purpose.has("person")
        return before.has("spending") or is_a_means

    def _explain(self, draft: Draft, purpose: Clause) -> None:
        """«Рублю канат, чтобы люстра упала на Тролля» is one deed, and at Тролль."""
        if draft.is_other and not draft.is_weak:
            draft.clauses.append(purpose)
            hit = (token.mention.name for token in purpose.names if token.mention and token.is_a("aimed_at"))
            draft.aim.targets = draft.aim.targets or list(filter(None, hit))

    def _end_sentence(self, last: Clause) -> None:
        """A condition that no deed has followed is about the one before it."""
        draft = self.said.drafts[-1] if self.said.drafts else None
        if draft and self.said.condition is last and draft.clause.sentence == last.sentence and last.opens_with("if"):
            draft.condition = draft.condition or last
        self.said.condition = None
        if self.said.correction and last.sentence > self.said.correction.sentence + 1:
            self.said.correction = None

    def _take(self, clause: Clause, before: Clause | None, after: Clause | None, *, is_weak: bool) -> None:
        frames = frames_of(clause, self._vocabulary)
        manner = manner_of(clause, self._vocabulary, [token for frame in frames for token in frame.tokens])
        done = [frame for frame in frames if not is_denied(frame, clause)]
        if self._vocabulary.loose and self._only_chooses(clause, frames, manner):
            self._choose(clause, before, after, manner)
        elif done:
            if done[0].action or not self._chosen_in:
                manner, self.said.waiting = manner | self.said.waiting, Manner()
            for frame in done:
                self.said.add(self._draft(frame, clause, manner, is_weak=is_weak))
        elif frames or (clause.verb and clause.verb.denied) or clause.has("none"):
            self._refuse(clause, frames, manner)
        elif is_a_fragment(clause):
            self._fragments.take(clause, before, after, manner)
        elif before and self.said.drafts and before in self.said.drafts[-1].clauses and _aims_at_somebody(clause):
            self.said.add(self._draft(Frame(None, clause.tokens[:1]), clause, manner, is_weak=is_weak))

    def _only_chooses(self, clause: Clause, frames: Sequence[Frame], manner: Manner) -> bool:
        """«Трачу пункт воли», «жгу три маны»: whatever the verb, it is no deed of its own."""
        if self._vocabulary.loose.isdisjoint({*manner.choices, *manner.amounts}) or clause.people or clause.has("blow"):
            return False
        return all(frame.action is None or (frame.is_general and frame.head.is_a("paying")) for frame in frames)

    def _choose(self, clause: Clause, before: Clause | None, after: Clause | None, manner: Manner) -> None:
        deeds = [draft for draft in self.said.drafts if not draft.is_other]
        if self.said.condition:
            self.said.add(Draft(None, Aim(), manner, [clause]))
        elif deeds and not (after and after.opens_with("and", "purpose") and (not before or clause.opens_with("then"))):
            deeds[-1].manner |= manner
            deeds[-1].clauses.append(clause)
        else:
            self.said.waiting |= manner
            self._chosen_in = clause

    def _take_told_of_another(self, clause: Clause) -> None:
        for frame in frames_of(clause, self._vocabulary) if self._vocabulary.tells_of_others else ():
            if (
                frame.action
                and frame.action.of_another
                and clause.verb in frame.tokens
                and not clause.has("not", "period", "would")
            ):
                self.said.add(self._draft(frame, clause, Manner(), is_weak=False))

    def _refuse(self, clause: Clause, frames: Sequence[Frame], manner: Manner) -> None:
        if clause.has("letting") and any(token.tagged("INFN") for token in clause.tokens):
            return  # «не даю Орку высунуться» is no refusal
        self.denied.add(clause)
        is_general = clause.has("doing") or any(frame.action and frame.action.violent for frame in frames)
        if is_general and not clause.has("person") and not (clause.verb and clause.verb.tagged("past", "GRND")):
            self.said.is_retracted |= self.said.correction is not None
            if self._vocabulary.idle and not self.said.condition:
                self.refusals.append(Draft(self._vocabulary.idle, Aim(), manner, [clause], is_weak=True))

    def _draft(self, frame: Frame, clause: Clause, manner: Manner, *, is_weak: bool) -> Draft:
        action = frame.action
        aim = Targets(clause, frame, self._speaker, self._vocabulary).aim() if not action or action.target else Aim()
        draft = Draft(action, aim, manner, [clause], is_other=action is None, is_weak=is_weak or frame.is_weak)
        draft.head, draft.words = frame.head, list(frame.tokens)
        is_reflexive = manner.choices & self._vocabulary.reflexive and not clause.has("giving")
        if action and action.or_oneself and (is_reflexive or (clause.has("own") and clause.has("wound"))):
            is_for_another = aim.pointer or aim.fault or (aim.targets and not all(token.owns for token in clause.names))
            draft.aim = aim = aim if is_for_another else Aim([self._speaker.fighter.name])
        if draft.needs_target and aim.at_a_thing and frame.head.is_verbal and action and action.target == "enemy":
            draft.action, draft.is_other, draft.is_weak = None, True, draft.is_weak or frame.head.tagged("GRND", "futr")
        # «Стрелять, понятно, не может»
        is_bare = not (aim or aim.pointer or clause.verb or clause.has("weapon") or clause.opens_with("purpose"))
        draft.is_weak |= draft.needs_target and is_bare and frame.head.tagged("INFN")
        return draft


def _is_denied_too(clause: Clause) -> bool:
    """After a denial: «никаких очередей и подавлений», «Орка не трогаю. Гоблина тоже»."""
    is_listed = clause.tokens[0].is_a("and") and clause.tokens[0].is_attached and not clause.has("aimed_at", "tool")
    return not any(token.is_verbal for token in clause.tokens) and (is_listed or clause.tokens[-1].is_a("too"))


def _leads_into(after: Clause | None) -> bool:
    """«Подобрал саблю и бью»: the past tense is of this turn too."""
    return bool(after and after.opens_with("and") and after.verb and after.verb.tags >= {"1per", "pres"})


def _aims_at_somebody(clause: Clause) -> bool:
    """«…, а табурет в Бруно» is not understood, but neither is it talk."""
    is_aimed = any(token.is_a("enemy") and token.is_a("aimed_at") and not token.denied for token in clause.tokens)
    return is_aimed and not clause.verb and clause.opens_with("and", "but", "then")

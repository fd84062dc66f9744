"""Finds the target of a deed that names none: by a pronoun, a neighbouring deed, elimination, or referring back."""

from collections.abc import Sequence
from dataclasses import replace

from roundkeeper_resolver.reading.clauses import Clause
from roundkeeper_resolver.reading.drafts import Draft
from roundkeeper_resolver.reading.modality import Modality
from roundkeeper_resolver.reading.steps import OTHER, Fault, Speaker, Step
from roundkeeper_resolver.reading.targets import Aim, suits
from roundkeeper_resolver.reading.tokens import Token
from roundkeeper_resolver.records.readings import Mark
from roundkeeper_resolver.russian.morphology import known_analyses
from roundkeeper_resolver.russian.names import gender_of

_FARTHEST = 40  # clauses


class References:
    def __init__(
        self,
        clauses: Sequence[Clause],
        modalities: Sequence[Modality],
        denied: set[Clause],
        speaker: Speaker,
        *,
        is_story: bool,
    ) -> None:
        self._clauses, self._denied, self._speaker = clauses, denied, speaker
        self._is_story = is_story
        self._modalities = dict(zip(clauses, modalities, strict=True))
        self._places = {clause: place for place, clause in enumerate(clauses)}

    def aim(self, drafts: Sequence[Draft]) -> None:
        for place, draft in enumerate(drafts):
            if draft.is_other or (draft.action and not draft.action.target):
                continue
            if draft.needs_target and not suits(draft.aim.targets, draft.action, self._speaker) and draft.was_other:
                draft.aim = Aim()
            if draft.aim.fault and draft.aim.fault.wish:
                draft.aim = replace(self._allowed(draft.aim.fault, draft.clause), words=draft.aim.words)
            elif not draft.aim and self._is_open(draft):
                continue
            elif model := self._model(draft.clause):
                draft.aim = Aim(self._only_targets(draft, self._speaker.steps_of(model)), words=draft.aim.words)
            elif not draft.aim and (draft.aim.pointer or (draft.action and draft.action.needs_target)):
                found = self._nearby(draft, drafts[:place], drafts[place + 1 : place + 2])
                found = [] if self._is_story and self._may_be_another(found, draft) else found
                is_repeated = any(
                    clause.has("same", "continuing", "again") or (clause.has("like") and not clause.names)
                    for clause in draft.clauses
                )
                draft.aim.targets = found or (
                    self._only_targets(draft, self._speaker.last_round) if is_repeated else []
                )

    def _may_be_another(self, names: Sequence[str], draft: Draft) -> bool:
        """A story names many. «Его» is hardly Ветка, though a nickname does not tell its bearer's gender for sure."""
        pointer = draft.aim.pointer
        if pointer is None or len(names) != 1 or not pointer.is_a("him", "her"):
            return False
        gender = self._speaker.roster.fighters[names[0]].gender or gender_of(names[0])
        return gender == ("m" if pointer.is_a("her") else "f")

    def _is_open(self, draft: Draft) -> bool:
        """«Бью другого», «не того, кого Бьорн»: whoever it is, it is not the one whom the text would suggest."""
        tokens = [token for clause in self._sentence_of(draft.clause) for token in clause.tokens]
        if any(
            (token.is_a("another") and "acc" in token.cases) or (token.denied and token.is_a("that", "same"))
            for token in tokens
        ):
            return True
        return draft.clause.has("same") and self._is_of_another_time(draft.clause, self._model(draft.clause))

    def _allowed(self, fault: Fault, clause: Clause) -> Aim:
        """«Любого, кроме Клавы». Any other name beside the wish makes it a question."""
        tokens = [token for each in self._sentence_of(clause) for token in each.names if token.mention]
        named = [(token, token.mention.name) for token in tokens if token.mention and token.mention.name]
        spared = {name for token, name in named if token.denied or token.is_a("passed")}
        left = tuple(name for name in fault.candidates if name not in spared)
        if any(name in left for _, name in named):
            return Aim(fault=replace(fault, candidates=left, wish=None))
        return Aim(list(left)) if len(left) == 1 else Aim(fault=replace(fault, candidates=left))

    def with_same_turn(self, steps: list[Step], drafts: Sequence[Draft]) -> list[Step]:
        """The steps, and those that «то же самое», «как в прошлом раунде» or «то же, что Марфа» stands for."""
        used = {clause for draft in drafts if draft.action for clause in draft.clauses}
        clause = next((each for each in self._clauses if each not in used and self._repeats(each)), None)
        if clause is None:
            return steps
        model = self._model(clause)
        again = self._speaker.steps_of(model) if model else self._speaker.last_round
        again = [] if self._is_of_another_time(clause, model) else again
        again = [replace(step, span=clause.span, marks=(Mark("action", *clause.span),)) for step in again]
        unknown = [Step(None, fault=Fault("missing_target"), span=clause.span)]
        if done := {step.action for step in steps} - {None, OTHER}:
            if not clause.has("same_turn", "all") or (clause.has("like") and not clause.has("all")):
                return steps  # «бью Клаву, как в прошлом раунде»
            more = [step for step in again if step.action not in done] if again else unknown
            return sorted([*steps, *more], key=lambda step: step.span)
        aimed = [step for step in again if step.targets and suits(step.targets, None, self._speaker)] or again
        if len(steps) == len(aimed) == 1 and steps[0].targets and not (steps[0].action or steps[0].conditional):
            return [replace(step, targets=steps[0].targets) if step is aimed[0] else step for step in again]
        rest = [each for each in self._sentence_of(clause) if each.span > clause.span]
        is_changed = any(step.targets or step.fault for step in steps if not step.action)
        is_changed |= clause.has("weapon", "muted") or any(each.opens_with("but", "only", "if") for each in rest)
        if is_changed and again:
            return [
                Step(
                    again[-1].action,
                    fault=Fault("conflicting_declaration"),
                    span=(clause.span[0], (rest or [clause])[-1].span[1]),
                )
            ]
        return [*again, *(step for step in steps if step.action)] if again else unknown

    def _repeats(self, clause: Clause) -> bool:
        is_repeated = clause.has("same_turn", "repeating") or (clause.has("like") and clause.has("earlier"))
        return is_repeated and self._modalities[clause] == "done" and not any(token.denied for token in clause.tokens)

    def _is_of_another_time(self, clause: Clause, model: str | None) -> bool:
        """«Как в позапрошлом раунде», «того же, кого Ульф бил вчера»: nothing is known of it."""
        following = self._clauses[self._places[clause] + 1 :][:1]
        is_related = any(each.opens_with("whom") and each.sentence == clause.sentence for each in following)
        return clause.has("long_ago") or (is_related and not model)

    def _model(self, clause: Clause) -> str | None:
        """Бьорн, in «того же, кого и Бьорн» and «того, кого бьёт Бьорн»."""
        following = self._clauses[self._places[clause] + 1 :][:2]
        if not clause.has("same", "that", "same_turn") or not following or not following[0].opens_with("whom"):
            return None
        own = following if following[0].is_only("whom") else following[:1]
        tokens = [token for each in own for token in each.tokens]
        names = [token.mention.name for token in tokens if token.mention and "nom" in token.cases]
        is_now = all(
            token.is_a("action", "violent", "blow") and not token.tagged("past") for token in tokens if token.is_verbal
        )
        return names[0] if len(names) == 1 and is_now and not any(token.is_a("earlier") for token in tokens) else None

    def _only_targets(self, draft: Draft, steps: Sequence[Step]) -> list[str]:
        """Those of the steps, if the steps that are like the deed have the same."""
        alike = [step.targets for step in steps if draft.action and step.action == draft.action.name]
        aimed = {step.targets for step in steps if step.targets and suits(step.targets, draft.action, self._speaker)}
        choices = set(alike) or aimed
        return list(choices.pop()) if len(choices) == 1 else []

    def _nearby(self, draft: Draft, earlier: Sequence[Draft], later: Sequence[Draft]) -> list[str]:
        pointer, clause = draft.aim.pointer, draft.clauses[-1]
        before = next((other for other in reversed(earlier) if other.aim and not other.is_weak), None)
        if before and not (pointer and self._named(before.clauses[-1], clause, draft)):
            if before.aim.fault and before.needs_target:
                draft.aim.fault = before.aim.fault
                return []
            if before.aim.targets and self._fit(before.aim.targets, draft) and not before.clause.has("leaving"):
                return list(before.aim.targets)
        for after in later:
            is_joined = after.clause.sentence == clause.sentence and after.clause.opens_with("and")
            if not pointer and is_joined and after.aim.targets and self._fit(after.aim.targets, draft):
                return list(after.aim.targets)
        named = self._named(None, clause, draft)
        if self._is_story and not pointer and (approached := self._approached(clause, named)):
            return approached
        count = next((token.number for token in clause.tokens if token.is_a("several")), None)
        if count and len(several := list(dict.fromkeys(name for _, name in named))) == count:
            return several  # «Орк и Гоблин стоят рядом. Бью обоих»
        following = self._clauses[self._places[clause] + 1 :][:2]
        if relative := next(
            (each for each in following if each.names and (each.opens_with("whom") or each.describes(clause))), None
        ):
            # «Подбираю то, что выронил Жора»
            own = [token.mention.name for token in relative.names if token.mention and token.is_a("fallen")]
            named += [(relative, name) for name in own if name and self._fit([name], draft)]
        names = {name for each, name in named if not pointer or each is named[-1][0]}
        return list(names) if len(names) == 1 else []

    def _approached(self, clause: Clause, named: Sequence[tuple[Clause, str]]) -> list[str]:
        """«Подкралась к Орку и ударила», whoever else the story has named."""
        before = self._clauses[max(self._places[clause] - 1, 0)]
        names = [name for each, name in named if each is before and each.sentence == clause.sentence]
        is_towards = all(token.is_a("after_dative", "aimed_at") for token in before.people)
        return names if len(names) == 1 and is_towards and self._modalities[before] in ("done", "told") else []

    def _fit(self, names: Sequence[str], draft: Draft) -> bool:
        pointer = draft.aim.pointer
        fighters = [self._speaker.roster.fighters[name] for name in names]
        genders = {each.gender or (gender_of(each.name) if _is_a_first_name(each.name) else None) for each in fighters}
        is_wrong = pointer is not None and genders == (
            {"m"} if pointer.is_a("her") else {"f"} if pointer.is_a("him") else None
        )
        is_optional = draft.action is not None and not draft.action.needs_target
        return not is_wrong and (is_optional or suits(names, draft.action, self._speaker))

    def _named(self, since: Clause | None, until: Clause, draft: Draft) -> list[tuple[Clause, str]]:
        """Those named between the two clauses who may be the deed's target, and were not ruled out."""
        end = self._places[until]
        start = max(self._places[since] + 1 if since else 0, end - _FARTHEST)
        found: list[tuple[Clause, str]] = []
        for clause in self._clauses[start:end]:
            for token in clause.names:
                fitting = [name for name in token.mention.fits if self._fit([name], draft)] if token.mention else []
                if self._is_ruled_out(token, clause, draft):
                    found = [(each, name) for each, name in found if name not in fitting]
                else:
                    found += [(clause, name) for name in fitting]
        return found

    def _sentence_of(self, clause: Clause) -> list[Clause]:
        place = self._places[clause]
        near = self._clauses[max(place - _FARTHEST, 0) : place + _FARTHEST]
        return [each for each in near if each.sentence == clause.sentence]

    def _is_ruled_out(self, token: Token, clause: Clause, draft: Draft) -> bool:
        modality, target = self._modalities[clause], draft.action.target if draft.action else "enemy"
        if target == "fallen":
            # «Рустам пал. Хватаю топор» need not be Рустам's axe.
            sentence = [each for each in self._sentence_of(clause) if each not in draft.clauses]
            is_linked = draft.aim.pointer or not draft.is_weak or any(each.has("weapon", "going") for each in sentence)
            return not is_linked or token.is_a("passed") or (clause in self._denied and clause.has("action"))
        is_set_aside = clause in self._denied or (
            clause.has("dismissing") and not (target == "ally" and clause.has("not"))
        )
        is_set_aside &= clause in self._denied or not (draft.aim.pointer and draft.clause.opens_with("and"))
        if token.denied or is_set_aside or draft.aim.pointer or draft.clause.has("several"):
            return token.denied or is_set_aside or (token.is_a("passed") and len(clause.names) > 1)
        is_busy = modality == "others" and (clause.has("action") or (token.is_a("enemy") and clause.has("ally")))
        is_indirect = clause.has("not", "none") or (bool(token.preposition) and not token.is_a("aimed_at", "alongside"))
        is_remote = is_indirect and draft.clauses[-1].sentence > clause.sentence
        is_passed = token.is_a("passed") and not (target == "ally" and token.is_a("alongside"))
        is_left = clause.has("let", "fallen_state") and not clause.has("not", "doom")
        is_thanked = len(clause.tokens) == 1 and any(each.is_only("greeting") for each in self._sentence_of(clause))
        is_aside = modality in ("elsewhen", "condition", "asked") or clause.has("greeting")
        return is_busy or is_remote or is_passed or is_left or is_thanked or is_aside


def _is_a_first_name(name: str) -> bool:
    """A nickname such as «Кочерга» does not tell its bearer's gender."""
    return any(reading.has("Name") for word in name.lower().split() for reading in known_analyses(word)[:1])

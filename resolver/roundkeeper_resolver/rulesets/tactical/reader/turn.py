"""A whole text as steps. What may be an action and is not understood becomes a step for the GM."""

from dataclasses import dataclass, replace

from roundkeeper_resolver.rulesets.tactical.reader import fighting, moving, others
from roundkeeper_resolver.rulesets.tactical.reader.clauses import ATTACKING, DEEDS, Clause, clauses_of
from roundkeeper_resolver.rulesets.tactical.reader.meaning import Context, Said
from roundkeeper_resolver.rulesets.tactical.reader.sequence import joined, tidied
from roundkeeper_resolver.rulesets.tactical.reader.tokens import Speaker, tokenize
from roundkeeper_resolver.rulesets.tactical.steps import (
    ATTACKS,
    CHECKED,
    COST_AN_ACTION,
    FOR_THE_GM,
    HOSTILE,
    MOST_STEPS,
    Fault,
    Source,
    Step,
)

# The first that takes a clause reads it.
_READERS = (
    fighting.juggle,
    others.place_in_order,
    others.handoff,
    others.unjam,
    others.soften,
    others.coordinate,
    fighting.manoeuvre,
    fighting.suppress,
    fighting.attack,
    others.spell,
    others.aim,
    others.pass_turn,
    moving.cover,
    moving.move,
    others.swap,
)
_IDLE_VERBS = frozenset({"light", "colour", "stay", "wait", "rolls", "throw", "turn"})
_BY_MY_HAND = ("убью", "добью", "завалю", "уложу", "прикончу", "вырублю", "сниму", "свалю", "положу")


@dataclass(frozen=True, slots=True)
class Reading:
    steps: tuple[Step, ...] = ()  # their spans are in the text that was read
    idle: bool = False  # «стою», «жду»: a pass, unless a turn was already declared
    bare: bool = False  # only a name, with no verb
    adds: bool = False  # «также…»: it goes on from an earlier declaration
    says_more: bool = False


def read_turn(text: str, speaker: Speaker) -> Reading:
    """`text` is plain, with no BBCode."""
    if not text.strip():
        return Reading()
    return _TurnReader(text, speaker).read()


class _TurnReader:
    def __init__(self, text: str, speaker: Speaker) -> None:
        self.text = text
        self.clauses = clauses_of(text, tokenize(text, speaker), speaker)
        self.context = Context(speaker)
        self.steps: list[Step] = []
        self.sentence_of_last = -1
        self.condition: Clause | None = None  # it governs the rest of its sentence
        self.idle = self.bare = self.says_more = False

    def read(self) -> Reading:
        for place, clause in enumerate(self.clauses):
            if len(self.steps) >= MOST_STEPS:
                self.steps.append(self._sourced(Step("special"), clause.span[0], len(self.text)))
                break
            if self.condition and self.condition.sentence != clause.sentence:
                self.condition = None
            following = self.clauses[place + 1 : place + 2]
            self._take(clause, following[0] if following and following[0].sentence == clause.sentence else None)
        steps = tidied(self.steps, self.context.speaker)
        idle = self.idle and not steps
        if idle:
            steps = [self._sourced(Step("pass"), self.clauses[0].span[0], self.clauses[-1].span[1])]
        adds = bool(self.clauses) and (self.clauses[0].opens_with("also", "again") or "+" in self.clauses[0].lead)
        return Reading(tuple(steps), idle, self.bare and len(steps) == 1, adds, self.says_more)

    def _take(self, clause: Clause, following: Clause | None) -> None:
        last = self.steps[-1] if self.steps and self.sentence_of_last == clause.sentence else None
        if clause.opens_with("if"):
            self._open_condition(clause, last, following)
        elif last and last.action in FOR_THE_GM and self._goes_on_with(clause, last):
            self._add([Step("special", self.context.aim(clause).targets)], clause)
        elif self._is_talk(clause):
            self.says_more = True
        elif clause.has("spare") or clause.opens_with("or"):
            self._take_alternative(clause, following)
        else:
            steps = self._steps_of(clause, last)
            if clause.opens_with("purpose") and last and last.action in ATTACKS and steps:
                steps = [] if steps[-1].action in ATTACKS else [Step("special", last.targets)]
            self._add(self._under_condition(steps, clause) if self.condition else steps, clause)

    def _goes_on_with(self, clause: Clause, last: Step) -> bool:
        grenade = last.action == "juggle" and clause.has("throw", "juggle")
        unread = self.condition is not None and not self.condition.has("fallen")
        return grenade or unread or clause.opens_with("purpose", "aside_clause")

    def _is_talk(self, clause: Clause) -> bool:
        """A question, a remark, or what somebody else does."""
        mine = any(token.verb and token.verb.has("1per", "sing") and token.cues & DEEDS for token in clause.tokens)
        if (clause.question and not mine) or clause.opens_with("aside_clause") or clause.says("ли"):
            return not mine
        first = clause.tokens[0]
        subject = (first.mention is not None and "nom" in first.mention.cases) or first.key in ("он", "она", "они")
        theirs = any(token.verb and not token.verb.has("1per") and not token.is_("INFN") for token in clause.tokens)
        return subject and theirs and not mine and not clause.has("turn") and not self._is_npc_pronoun(clause)

    def _is_npc_pronoun(self, clause: Clause) -> bool:
        return self.context.speaker.actor.npc and clause.tokens[0].mention is None

    def _steps_of(self, clause: Clause, last: Step | None) -> list[Step]:
        if clause.negated:
            return self._negated(clause)
        said = next(filter(None, (reader(clause, self.context) for reader in _READERS)), None)
        said = said or self._without_verb(clause, last)
        if said is None:
            return self._not_understood(clause)
        steps = [self._paid(self._aimed(step), clause) for step in said.steps]
        if said.doubtful or (not said.everything and (clause.cues & DEEDS) - said.explained):
            steps.append(Step("special"))
        return steps

    def _negated(self, clause: Clause) -> list[Step]:
        """«Не двигаюсь» declares nothing, and «не даю Орку пройти» is for the GM."""
        gerund = all(token.is_("GRND") for token in clause.verbs)
        if not gerund and (clause.strange_verbs or (clause.names and not clause.has(*DEEDS)) or clause.has("give")):
            return [Step("special", self.context.aim(clause).targets)]
        self.idle = self.idle or not (gerund or clause.names)
        return [Step("pass")] if clause.says("ничего") and not self.steps else []

    def _without_verb(self, clause: Clause, last: Step | None) -> Said | None:
        """A name by itself is an attack (D2), or one more of what the clause before did."""
        if clause.has(*DEEDS, "rolls") or any("light" not in token.cues for token in clause.verbs):
            return None
        aim = self.context.aim(clause)
        again = last is not None and last.action in HOSTILE
        enemies = aim.fault or (aim.targets and all(map(self.context.speaker.is_enemy, aim.targets)))
        if not (enemies or (again and clause.has("again")) or any(token.preposition for token in clause.names if aim)):
            return None
        if any(token.preposition in (None, "в", "по", "на") for token in clause.strange_nouns):
            return None
        self.bare = not self.steps
        clause.cues.add("strike")
        said = fighting.attack(clause, self.context)
        if said and last and again and not clause.weapons:
            return replace(said, steps=[replace(step, action=last.action, kind=last.kind) for step in said.steps])
        return said

    def _not_understood(self, clause: Clause) -> list[Step]:
        harmless_verbs = all(token.cues & _IDLE_VERBS for token in clause.verbs)
        about_rolls = clause.has("rolls") or clause.says("бросок", "броски", "бросаю", "кидаю")
        places = [token for token in clause.strange_nouns if token.preposition not in ("за", "в", "у", "на", "из-за")]
        if harmless_verbs and clause.has("stay", "wait") and not places and not (clause.has("wait") and clause.names):
            self.idle = True
        elif harmless_verbs and clause.verbs and all("colour" in token.cues for token in clause.verbs):
            self.context.named = self.context.aim(clause, (None, "на", "к", "в")).targets or self.context.named
        elif harmless_verbs and about_rolls and not clause.strange_nouns and not clause.weapons:
            pass
        elif (
            not harmless_verbs
            or clause.strange_nouns
            or clause.weapons
            or clause.has(*DEEDS, "shelter")
            or (clause.verbs and clause.names)
        ):
            return [Step("special", self.context.aim(clause).targets)]
        else:
            self.says_more = self.says_more or bool(clause.names)
        return []

    def _aimed(self, step: Step) -> Step:
        """«Подбегаю к Орку и бью»: a blow with no target falls on the enemy who was named last."""
        if step.action not in HOSTILE or step.targets or step.fault:
            return step
        named = self.context.named
        fled = bool(self.steps) and self.steps[-1].heading == "back"
        if named and not fled and all(map(self.context.speaker.is_enemy, named)):
            return replace(step, targets=named)
        return replace(step, fault=Fault("missing_target"))

    def _paid(self, step: Step, clause: Clause) -> Step:
        """A reaction that is named for aiming, a second target or a second weapon does not pay for the attack."""
        reactions = clause.with_cue("reaction")
        if not reactions or step.action not in CHECKED | COST_AN_ACTION | FOR_THE_GM or clause.has("action"):
            return step
        outright = any(token.key in ("реакцией", "реакция") and token.start == clause.span[0] for token in reactions)
        other_use = clause.has("aim") or len(step.targets) > 1 or step.hand == "both" or step.action == "coordinate"
        return replace(step, by_reaction=outright or not other_use) if not clause.has("aim") else step

    def _open_condition(self, clause: Clause, last: Step | None, following: Clause | None) -> None:
        always = clause.has("feasible") and not clause.negated and not clause.names and not clause.has("fallen")
        struck = following is not None and following.has("soften", "lessen")
        alive = clause.has("alive") and not clause.negated and not clause.says("не")
        if alive or always or struck or (last and last.action == "soften" and following is None):
            return
        if clause.has("fallen", "alive") or (clause.says("нет") and self._last_attack() is not None):
            clause.cues.add("fallen")
            if following is not None or (last and last.fallbacks):
                self.condition = clause
                return
        clause.cues.discard("fallen")
        self.condition = clause
        if following is None and last:  # «стреляю, если он подойдёт»
            self.steps[-1] = Step("special", last.targets, source=last.source)
        self._add([Step("special")], clause)

    def _under_condition(self, steps: list[Step], clause: Clause) -> list[Step]:
        """After «если он упадёт», another target is a fallback, and anything more is a step that waits for the fall."""
        condition, place = self.condition, self._last_attack()
        attack = self.steps[place] if place is not None else None
        fallen = self._fallen(condition, attack) if condition else None
        if not steps or condition is None:
            return steps
        if fallen is None:
            return [Step("special", steps[-1].targets)]
        step = steps[0]
        same = attack is not None and step.action in (attack.action, "attack") and step.weapon in (None, attack.weapon)
        simple = len(steps) == 1 and not step.by_reaction and not step.fault and not condition.says(*_BY_MY_HAND)
        if place is None or attack is None or not (same and simple and fallen in (*attack.targets, *attack.fallbacks)):
            return [replace(step, only_if_fallen=fallen) for step in steps]
        one = fallen if len(attack.targets) > 1 and not condition.says("кто", "один") else None
        self.steps[place] = replace(attack, fallbacks=attack.fallbacks + step.targets, fallback_for=one)
        return []

    def _fallen(self, condition: Clause, attack: Step | None) -> str | None:
        ordinal = next((token.ordinal for token in condition.tokens if token.ordinal), None)
        if condition.names:
            named = self.context.aim(replace(condition, tokens=condition.names)).targets
            meant = [name for token in condition.names if token.mention for name in token.mention.candidates]
            return next(iter(named or [name for name in meant if attack and name in attack.targets]), None)
        if attack is None or not attack.targets:
            return None
        return attack.targets[ordinal - 1] if ordinal and ordinal <= len(attack.targets) else attack.targets[0]

    def _take_alternative(self, clause: Clause, following: Clause | None) -> None:
        """«Иначе Гоблина», «запасная цель — Гоблин». A bare «или Гоблина» leaves the choice open."""
        place, aim = self._last_attack(), self.context.aim(clause)
        if place is None or not aim.targets or (clause.cues & DEEDS) - ATTACKING or clause.strange_verbs:
            self._add([Step("special", aim.targets)], clause)
            return
        attack = self.steps[place]
        if clause.has("spare") or (following and following.opens_with("if") and following.has("fallen")):
            self.steps[place] = replace(attack, fallbacks=attack.fallbacks + aim.targets)
        else:
            fault = Fault("ambiguous_target", attack.targets + aim.targets)
            self.steps[place] = replace(attack, targets=(), fault=fault)

    def _last_attack(self) -> int | None:
        places = reversed(range(len(self.steps)))
        return next((place for place in places if self.steps[place].action in HOSTILE), None)

    def _add(self, steps: list[Step], clause: Clause) -> None:
        for step in steps:
            step = self._sourced(step, *clause.span)
            close = bool(self.steps) and self.sentence_of_last == clause.sentence
            if self.steps and (both := joined(self.steps[-1], step, same_sentence=close)):
                start = (self.steps[-1].source.span or clause.span)[0]
                self.steps[-1] = self._sourced(both, start, clause.span[1])
            else:
                self.steps.append(step)
            self.sentence_of_last = clause.sentence
            if step.action != "handoff":
                self.context.named = step.targets or self.context.named

    def _sourced(self, step: Step, start: int, end: int) -> Step:
        return replace(step, source=Source(self.text[start:end], (start, end)))

"""Who may be a target (D6), and whom to suggest when a declaration names nobody who may."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from roundkeeper_resolver.rulesets.rulebook.book import Action
from roundkeeper_resolver.rulesets.rulebook.effects.scope import Basis, Scope
from roundkeeper_resolver.rulesets.rulebook.effects.state import State
from roundkeeper_resolver.rulesets.rulebook.formulas.values import FormulaError
from roundkeeper_resolver.rulesets.rulebook.play.moves import Move
from roundkeeper_resolver.rulesets.rulebook.turns import is_aimed
from roundkeeper_resolver.turns.texts import Texts

MOST_SUGGESTIONS = 3


def target_fault(action: Action, actor: str, target: str, state: State) -> str | None:
    if action.target == "fallen":
        if state.read(target, "withdrew") == "fled":
            return "target_out"
        return "target_not_fallen" if state.stands(target) else None
    if target == actor and action.target in ("enemy", "ally"):
        return "self_target"
    if not state.stands(target):
        return "target_out"
    return "not_an_ally" if action.target in ("ally", "friend") and state.team(target) != state.team(actor) else None


def with_stand_in(move: Move, state: State) -> Move:
    """A fallback stands in for a target who is out. While all act at once, that is one who was out before."""
    step, action, stands = move.said, move.action, state.stands
    if not (step.fallbacks and action and step.target and action.target != "fallen" and len(step.targets) == 1):
        return move
    return move if stands(step.target) else move.aimed_at(next(filter(stands, step.fallbacks), step.target))


def natural_targets(action: Action, actor: str, state: State) -> Iterator[str]:
    """An attack on an ally is lawful, and never taken for granted."""
    return (name for name in state.listed if _is_natural(action, actor, name, state))


def _is_natural(action: Action, actor: str, target: str, state: State) -> bool:
    is_friendly_fire = action.target == "enemy" and state.team(target) == state.team(actor)
    return not (is_friendly_fire or target_fault(action, actor, target, state))


class Suggester:
    def __init__(self, state: State, texts: Texts) -> None:
        self._state, self._texts, main = state, texts, state.book.main_action
        self._aimed = sorted(filter(is_aimed, state.book.action), key=lambda action: action is not main)

    def natural_action(self, actor: str, target: str) -> Action | None:
        """What a bare name most likely stands for."""
        return next((action for action in self._aimed if _is_natural(action, actor, target, self._state)), None)

    def suggest(self, actor: str, action: Action | None, candidates: Iterable[str] = ()) -> list[tuple[str, str]]:
        """Lawful actions and targets: among the candidates, or else in the story, or else the only ones left."""
        posts = self._texts.rules.scene.posts[actor][:-4:-1]
        told = [name for post in posts for name in self._in_story(actor, post.text)]
        named = dict.fromkeys(candidates)
        # Among candidates, the one whom the story names too comes first.
        ranked = [name for name in told if name in named] + list(named) or told
        return self._lawful(actor, action, ranked) or self._lawful(actor, action, told or self._few(actor, action))

    def _in_story(self, actor: str, story: str) -> list[str]:
        """Only standing enemies: a story names allies and the fallen for many reasons."""
        named, state = self._texts.named_in(story, actor) if story else (), self._state
        return [name for name in named if state.stands(name) and state.team(name) != state.team(actor)]

    def _lawful(self, actor: str, action: Action | None, names: Iterable[str]) -> list[tuple[str, str]]:
        pairs = ((action or self.natural_action(actor, name), name) for name in dict.fromkeys(names))
        lawful = ((own.name, name) for own, name in pairs if own and self._allows(own, actor, name))
        return list(islice(lawful, MOST_SUGGESTIONS))

    def _allows(self, action: Action, actor: str, target: str) -> bool:
        """Suggestions reach the player, so they do not go by a secret."""
        if not (is_aimed(action) and _is_natural(action, actor, target, self._state)):
            return False
        with suppress(FormulaError):
            self._state.begin_counting_terms()
            scope = Scope(self._state, actor, target, [target], action=action.name)
            worked = action.only_if and scope.work_out(action.only_if.tree)
            return not worked or bool(worked.value or worked.basis & Basis.SECRET)
        return True

    def _few(self, actor: str, action: Action | None) -> list[str]:
        possible = (name for name in self._state.listed if action and self._allows(action, actor, name))
        names = list(islice(possible, MOST_SUGGESTIONS + 1)) if action else []
        return names if len(names) <= MOST_SUGGESTIONS else []

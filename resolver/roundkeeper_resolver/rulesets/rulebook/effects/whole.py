"""An attempt happens whole or not at all."""

from roundkeeper_resolver.rulesets.rulebook.effects.attempt import Attempt
from roundkeeper_resolver.rulesets.rulebook.effects.changes import Changer
from roundkeeper_resolver.rulesets.rulebook.effects.state import State
from roundkeeper_resolver.rulesets.rulebook.effects.teller import Teller


class Whole:
    """Takes back all that was done inside it, if that ends in an error. Dice that were used stay used."""

    __slots__ = ("_attempt", "_before", "_changer", "_state", "_teller")

    def __init__(self, attempt: Attempt, state: State, teller: Teller, changer: Changer) -> None:
        self._attempt, self._state, self._teller, self._changer = attempt, state, teller, changer

    def __enter__(self) -> None:
        state, teller, changer = self._state, self._teller, self._changer
        pending = changer.happenings.copy(), changer.falls_to_come.copy(), changer.unsettled.copy()
        self._before = teller.attempt, state.checkpoint(), teller.story.checkpoint(), pending
        teller.attempt = self._attempt
        state.begin_counting_terms()

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        state, teller, is_sound = self._state, self._teller, False
        teller.attempt, changes, told, pending = self._before
        try:
            if not (kind or state.all_at_once or state.quiet):
                teller.story.work_out_events(told[0])
            is_sound = not kind
        finally:
            if not is_sound:
                state.roll_back(changes)
                teller.story.roll_back(told)
                self._changer.happenings, self._changer.falls_to_come, self._changer.unsettled = pending

"""A round in which each fighter has one turn: all at once, or in the order of a formula, and either way in layers."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from operator import attrgetter

from roundkeeper_resolver.rulesets.rulebook.book import Action
from roundkeeper_resolver.rulesets.rulebook.debts import OwedError
from roundkeeper_resolver.rulesets.rulebook.effects.scope import Scope
from roundkeeper_resolver.rulesets.rulebook.effects.shown import shown_roll, without_number
from roundkeeper_resolver.rulesets.rulebook.effects.supply import Die, Need, dice_of
from roundkeeper_resolver.rulesets.rulebook.formulas.tree import Formula
from roundkeeper_resolver.rulesets.rulebook.formulas.values import FormulaError, Rolled, number
from roundkeeper_resolver.rulesets.rulebook.play.admission import Admission
from roundkeeper_resolver.rulesets.rulebook.play.conditions import refusal
from roundkeeper_resolver.rulesets.rulebook.play.moves import Move, moves_of
from roundkeeper_resolver.rulesets.rulebook.play.referee import Referee
from roundkeeper_resolver.rulesets.rulebook.play.round import Round
from roundkeeper_resolver.turns.turn import PostedRoll, Turn


@dataclass(slots=True)
class _Entry:
    block: tuple[int, int]  # its layer, and its fighter's place by the formula
    place: tuple[int, ...]  # within the block
    name: str
    move: Move | None  # one who does nothing has a turn too


class _TrialOverError(Exception):
    pass


class InOrder:
    def __init__(self, game: Round, turn_of: Callable[[str], Turn] | None = None) -> None:
        """`turn_of` gives each fighter's turn, ready and lawful, in place of the posts and the rulings."""
        self._turn_of, self._is_ready = turn_of or game.table.ruled, turn_of is not None
        self._game, self._book, self._state, self._referee = game, game.book, game.state, Referee(game)
        self._together = self._book.order == "together" or self._book.ties == "together"
        self._declared: dict[str, list[Move]] = {}
        self._admitted: dict[str, list[Move]] = {}
        self._kept: dict[str, set[PostedRoll]] = {}  # for each one's own action, and so not for an answer
        self._has_acted: set[str] = set()
        self._is_trying = False

    def play(self) -> None:
        game = self._game
        for name in self._state.names:
            self._take_turn(name)
        places = dict.fromkeys(self._state.names, 0)
        if isinstance(self._book.order, Formula):
            places |= {name: self._place(name, self._book.order) for name in places if self._state.stands(name)}
        game.performer.turn_order = sorted(places, key=places.__getitem__)
        admission = Admission(game, self._referee.inspector)
        for name, moves in self._declared.items():
            if game.skipping(name) and self._state.stands(name):
                moves = []
            elif self._is_ready:
                moves = moves if moves[0].step else []
            else:
                moves = admission.admitted(moves)
            self._admitted[name] = moves
            if moves:
                self._state.declared[name] = (moves[0].said.action or game.rules.default, moves[0].said.target)
        game.withdraw_all("start")
        game.begin_round()
        self._play(sorted(self._entries(places), key=attrgetter("block", "place")))
        game.end_round()
        if self._together:
            game.enter(game.scene.rulings)
        game.withdraw_all("start", "end")

    def _take_turn(self, name: str) -> None:
        game = self._game
        turn = self._turn_of(name)
        game.turns.append(turn)
        self._declared[name] = list(moves_of(game.rules, turn, game.report_on(name)))
        if not self._is_ready:
            game.supplies[name].own = list(dice_of(turn.rolls))
            game.supplies[name].for_answers = partial(self._for_answers, name)

    def _place(self, name: str, order: Formula) -> int:
        """The highest goes first. Dice in the formula are drawn, unless a roll's comment says «инициатива»."""
        supply = self._game.supplies[name]

        def dice(count: int, sides: int, is_secret: bool) -> Rolled:
            rolled = supply.take(Need("initiative", "", "initiative"), count, sides, is_secret=False, draws=True)
            roll = shown_roll(name, "инициатива", count, rolled)
            self._game.story.rolls.append(without_number(roll, (), is_summed=True) if is_secret else roll)
            return rolled

        with self._game.guarded(name):
            scope = Scope(self._state, name, dice=dice)
            worked = scope.work_out(order.tree)
            if isinstance(worked.value, Rolled):
                self._game.story.trace_roll(scope, "инициатива", worked)
            return -number(worked.value)
        return 0

    def _entries(self, places: dict[str, int]) -> list[_Entry]:
        book, posts, entries = self._book, self._game.places, []
        kinds = {name: place for place, name in enumerate(book.action_named)}
        for listed, (name, moves) in enumerate(self._admitted.items()):
            for move in moves:
                action = move.action
                assert action is not None
                kind = kinds[action.name] if self._together and book.has_one_action else 0
                posted = (
                    posts.get(move.said.source.post, len(posts)) if action.by_post_time or book.ties == "posts" else 0
                )
                layer = self._layer(move, action, action.layer) if action.layer else 0
                entries.append(_Entry((layer, places[name]), (kind, posted, listed), name, move))
            if not moves:
                last = len(posts) if book.ties == "posts" else 0
                entries.append(_Entry((0, places[name]), (len(kinds) * self._together, last, listed), name, None))
        return entries

    def _layer(self, move: Move, action: Action, layer: Formula) -> int:
        with self._game.guarded(move.actor, move):
            return int(number(self._referee.scope_of(move, action).value(layer.tree)))
        return 0

    def _play(self, entries: Sequence[_Entry]) -> None:
        game, last = self._game, {entry.name: entry for entry in entries}
        able: dict[str, bool] = {}
        for _, block in groupby(entries, attrgetter("block")):
            with game.all_at_once() if self._together else nullcontext():
                for entry in block:
                    name, stands = entry.name, self._state.stands(entry.name)
                    if name not in able:
                        able[name] = stands and game.begin_turn(name)
                    self._make(entry.move, is_able=able[name])
                    if entry is last[name] and not self._together:
                        game.enter(game.scene.rulings_on(name))
                    if entry is last[name] and stands:
                        game.end_turn(name)

    def _make(self, move: Move | None, *, is_able: bool) -> None:
        if move is None:
            return
        if not self._state.stands(move.actor):
            move.declare(accepted=True, result="fell_first")
        elif not is_able:
            move.declare(accepted=True, result="skipped")
        else:
            self._has_acted.add(move.actor)
            self._referee.play(move)

    def _for_answers(self, name: str) -> list[Die]:
        """R3: one's own action takes its rolls first, even if it is played later."""
        if self._is_trying:
            raise _TrialOverError
        kept, dice = self._kept_for_own(name), self._game.supplies[name].own
        kept = kept | {die.roll for die in dice if die.used_for == "own"}
        return [die for die in dice if die.roll not in kept]

    def _kept_for_own(self, name: str) -> set[PostedRoll]:
        if name not in self._kept:
            self._kept[name] = set()
            moves, rules = self._declared[name], self._game.rules
            roll = moves[0].part.roll
            if (
                roll
                and roll.dice
                and any(move.action and rules.needs.uses(move.action.name, roll.dice.sides) for move in moves)
            ):
                self._kept[name] = {roll}
            has_used_dice = name in self._has_acted and any(
                die.used_for == "own" for die in self._game.supplies[name].own
            )
            self._kept[name] = set() if has_used_dice else self._tried(name) or self._kept[name]
        return self._kept[name]

    def _tried(self, name: str) -> set[PostedRoll]:
        """The rolls that the fighter's moves would take if they were made now."""
        supplies = self._game.supplies
        dice, drawn = (
            [(die, die.used_for) for die in supplies[name].own],
            {each: one.drawn.copy() for each, one in supplies.items() if one.drawn},
        )
        self._is_trying = True
        for move in self._admitted.get(name, ()):
            assert move.action is not None
            scope = self._referee.scope_of(move, move.action)
            with (
                suppress(_TrialOverError, OwedError, FormulaError),
                self._game.performer.whole(self._referee.attempt_of(move, move.action)),
            ):
                refusal(move, move.action, scope, self._referee.inspector)
                self._game.performer.perform(move.action, scope)
                raise _TrialOverError
        self._is_trying = False
        taken = {die.roll for die, _ in dice if die.used_for == "own"}
        for die, used_for in dice:
            die.used_for = used_for
        for each, supply in supplies.items():
            supply.drawn.clear()
            supply.drawn.update(drawn.get(each, {}))
        return taken

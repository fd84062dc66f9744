"""A round in which each post with a roll or a declaration is a turn, and turns are played as posted (R7)."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial

from roundkeeper_resolver.reading.steps import OTHER
from roundkeeper_resolver.records.rulings import Accept, Declare, Enter, Ruling, Void
from roundkeeper_resolver.rulesets.findings import flag
from roundkeeper_resolver.rulesets.rulebook.effects.supply import Die
from roundkeeper_resolver.rulesets.rulebook.play.admission import Admission
from roundkeeper_resolver.rulesets.rulebook.play.answers import Answers, attacks_on
from roundkeeper_resolver.rulesets.rulebook.play.ending import ending
from roundkeeper_resolver.rulesets.rulebook.play.moves import Move, Report, moves_of
from roundkeeper_resolver.rulesets.rulebook.play.posted_turns import Posted, PostedTurns, is_bare
from roundkeeper_resolver.rulesets.rulebook.play.referee import Referee
from roundkeeper_resolver.rulesets.rulebook.play.round import Round
from roundkeeper_resolver.turns.turn import Turn


@dataclass
class _Played:
    """A turn, which later posts mend for as long as it is rejected."""

    posts: list[Posted]
    report: Report
    key: str
    answers: Answers
    made: set[int] = field(default_factory=set)  # its steps that have been played

    @property
    def is_rejected(self) -> bool:
        return self.report.undeclared or any(debt.fighter == self.report.actor for debt in self.report.debts)


class ByPosts:
    def __init__(self, game: Round) -> None:
        self._game, self._fighters, self._state = game, game.scene.fighters, game.state
        self._posted, self._referee = PostedTurns(game), Referee(game)
        self._admission = Admission(game, self._referee.inspector)
        self._latest: dict[str, _Played] = {}
        self._last: str | None = None  # who had the last turn
        self._turns: Counter[str] = Counter()
        self._now: Posted | None = None

    def play(self, ready: Iterable[Turn] | None = None) -> None:
        """`ready` are turns in place of the posts. Each is asked for once the one before it has been played."""
        game = self._game
        for name, supply in game.supplies.items():
            supply.for_answers = partial(self._for_answers, name)
        for order in game.scene.file.orders:
            if order.carried and {order.actor, order.carried.target} <= self._fighters.keys():
                game.unanswered.append((order.actor, order.carried))
                self._last = order.actor
        game.begin_round()
        for posted in self._posted.in_order if ready is None else map(self._posted.add, ready):
            self._now = posted
            self._take(posted)
        game.withdraw_all("start")
        for name in self._fighters:
            self._move_for(name)
        game.withdraw_all("start", "end")
        waiting = {attacker for attacker, _ in game.unanswered}
        for name in () if ending(self._state)[0] else self._fighters:
            if self._state.stands(name) and not (self._turns[name] or game.skipping(name) or name in waiting):
                game.report_on(name).undeclared = True
        for report in game.reports:  # a turn that was left to mend is awaited no longer
            if report.actor in game.scene.withdrawals:
                report.start_over()
        game.end_round()

    def _take(self, posted: Posted) -> None:
        name, latest = posted.name, self._latest.get(posted.name)
        is_spent = bool(posted.dice) and all(die.used_for for die in posted.dice) and not posted.worded
        if self._is_withdrawal(posted):
            self._withdraw(posted)
        elif is_spent or not (self._state.stands(name) or self._fighters[name].out):
            self._game.enter(self._posted.rulings([posted]))
        elif latest and latest.is_rejected and not posted.is_ordered and self._mends(posted, latest):
            latest.posts.append(posted)
            self._play(latest)
        elif self._is_out_of_turn(posted):
            self._refuse(posted)
        else:
            self._begin(posted)

    def _is_withdrawal(self, posted: Posted) -> bool:
        """The GM has ruled on this post, and it has no deed of its own."""
        ruling = self._game.scene.withdrawals.get(posted.name)
        if not ruling or ruling.when == "end" or ruling not in self._posted.rulings([posted]):
            return False
        return not posted.turn.rolls and all(step.action == OTHER or step.voided for step in posted.worded)

    def _withdraw(self, posted: Posted) -> None:
        game = self._game
        for move in moves_of(game.rules, posted.turn, game.report_on(posted.name), posted.id):
            move.declare(accepted=False, result="void")
        game.enter(self._posted.rulings([posted]))
        game.withdraw(posted.name)

    def _move_for(self, name: str) -> None:
        """The turn of one who has not posted: by the GM's order or ruling, or only to answer with drawn dice."""
        game, orders, latest = self._game, self._game.table.orders, self._latest.get(name)
        has_posts, is_absent = bool(self._posted.of[name]), self._fighters[name].absent
        turn = orders.turn(name) if orders.takes_orders(name) and not has_posts else Turn(name)
        self._now = Posted(len(game.places), None, turn, is_ordered=True)
        rulings = [] if has_posts else self._posted.rulings([self._now])
        is_silent = bool(game.book.silent) and not ending(self._state)[0]
        is_moved = not has_posts and bool(turn.part().steps or rulings or is_absent or is_silent)
        is_settled = is_absent or game.is_ruled_on_dice(name)
        if not self._state.stands(name):
            game.enter(rulings)
        elif is_moved or (is_settled and attacks_on(game, name) and not (latest and latest.is_rejected)):
            self._begin(self._now)
            self._latest[name].report.undeclared &= not has_posts

    def _begin(self, posted: Posted) -> None:
        game, name, stands = self._game, posted.name, self._state.stands(posted.name)
        if latest := self._latest.get(name):  # a rejected turn that was never mended is awaited no longer
            latest.report.undeclared = latest.report.owes_extra = False
            latest.report.lapsed = latest.is_rejected
        self._turns[name] += 1
        self._last = name if stands else self._last
        game.supplies[name].own = list(posted.dice)
        is_able = not stands or game.begin_turn(name)  # one who was out already is told so
        answers = Answers(game, attacks_on(game, name), posted.id, is_able)
        self._latest[name] = _Played([posted], game.report_on(name), str(self._turns[name]), answers)
        self._play(self._latest[name])

    def _mends(self, posted: Posted, rejected: _Played) -> bool:
        """Once others have moved, only a post that brings just what was lacking does."""
        if self._last == posted.name or not posted.worded:
            return True
        before = {each.action for each in rejected.report.declarations if not each.accepted}
        return not posted.turn.rolls and {step.action or self._game.rules.default for step in posted.worded} <= before

    def _is_out_of_turn(self, posted: Posted) -> bool:
        """One may go on while all one's enemies lose their turns, which they then do."""
        name, state, game = posted.name, self._state, self._game
        is_allowed = any(isinstance(each, Accept | Declare | Enter) for each in self._posted.rulings([posted]))
        if self._last != name or posted.is_ordered or is_allowed:
            return False
        enemies = [each for each in state.names if state.stands(each) and state.team(each) != state.team(name)]
        if not (enemies and all(map(game.skipping, enemies))):
            return True
        for enemy in enemies:
            self._turns[enemy] += 1
            game.begin_turn(enemy)
            game.end_turn(enemy)
        return False

    def _refuse(self, posted: Posted) -> None:
        turn, name = self._posted.ruled([posted], lambda _: None), posted.name
        move = next(moves_of(self._game.rules, turn, self._game.report_on(name), posted.id))
        if move.voided:
            move.declare(accepted=False, result="void")
        elif move.step:  # or else it is only a roll for a later answer
            fixes: list[Ruling] = [Void(actor=name, post=posted.id), Accept(actor=name, post=posted.id)]
            said = move.step.source
            found = partial(flag, evidence=said.text, field=said.field, span=said.span)
            move.reject(found("out_of_turn", name, posted.id, fixes=fixes))

    def _play(self, played: _Played) -> None:
        game, report, supply = self._game, played.report, self._game.supplies[played.report.actor]
        report.start_over()
        supply.own = [die for each in played.posts for die in each.dice]
        for die in () if played.made else supply.own:
            die.used_for = None if die.used_for == "own" else die.used_for
        turn = self._posted.ruled(played.posts, played.answers.arrange)
        moves = list(moves_of(game.rules, turn, report, played.posts[0].id, played.key))
        if played.answers.play(self._referee, moves) and played.answers.is_able:
            left = [self._with_sole_target(move) for move in self._own_moves(moves) if move.number not in played.made]
            for move in self._admission.admitted(left) if left else ():
                self._state.declared[move.actor] = (move.said.action or move.rules.default, move.said.target)
                if self._state.stands(move.actor) and self._referee.play(move):
                    played.made.add(move.number)
        if not played.is_rejected:
            game.enter(self._posted.rulings(played.posts))
            game.end_turn(report.actor)

    def _own_moves(self, moves: list[Move]) -> list[Move]:
        """A roll alone is the main action, unless an answer has taken it."""
        game, first, main = self._game, moves[0], self._game.rules.default
        own = [move for move in moves if move.step and move.said.action not in game.book.answers]
        if first.said.action not in game.book.answers:
            return own or ([] if first.turn.rolls else moves)
        dice = game.supplies[first.actor].own
        spare = [die for die in dice if not die.used_for and die.roll.for_own_turn]
        spare = [die for die in spare if game.rules.needs.uses(main, die.sides)]
        if not any(die.used_for == "answer" for die in dice):  # the first was meant for an answer that took none
            spare = [die for die in spare if die.roll.purpose] or spare[1:]
        return [move for move in own if spare or not is_bare(move.said)]

    def _with_sole_target(self, move: Move) -> Move:
        """Where one enemy stands, or the last has just fallen, an attack needs no name, and any word will do."""
        fault, action, state = move.said.fault, move.action, self._state
        if not (fault and move.said.lacks_target and action and action.target == "enemy"):
            return move
        team = state.team(move.actor)
        began = [name for name, each in self._fighters.items() if not each.out and state.team(name) != team]
        enemies = [name for name in began if state.stands(name)] or began[-1:]
        is_one_of_them = fault.code == "ambiguous_target" and not set(enemies).isdisjoint(fault.candidates)
        fits = fault.code == "missing_target" or fault.described or fault.wish or is_one_of_them
        return move.aimed_at(enemies[0]) if len(enemies) == 1 and fits else move

    def _for_answers(self, name: str) -> list[Die]:
        """In one's own turn, its dice. Against another's action, those of one's later posts."""
        now = self._now
        later = [each for each in self._posted.of[name] if not now or each.place > now.place]
        if not (now and now.name == name):
            return [die for each in later for die in each.dice]
        sent_after = (die for each in later[:1] if not each.worded for die in each.dice if not die.roll.for_own_turn)
        return [*self._game.supplies[name].own, *sent_after]

"""One simulated round under a rulebook."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from roundkeeper_resolver.odds.book_policy import BookPolicy
from roundkeeper_resolver.odds.harm import repertoire_of
from roundkeeper_resolver.odds.rounds import PlayedRound
from roundkeeper_resolver.records.outcomes import Event
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_resolver.rulesets.rulebook.book import Book
from roundkeeper_resolver.rulesets.rulebook.effects.telling import names_in_play
from roundkeeper_resolver.rulesets.rulebook.formulas.tree import Formula
from roundkeeper_resolver.rulesets.rulebook.play.by_posts import ByPosts
from roundkeeper_resolver.rulesets.rulebook.play.ending import ending
from roundkeeper_resolver.rulesets.rulebook.play.in_order import InOrder
from roundkeeper_resolver.rulesets.rulebook.play.outcome import carried_orders
from roundkeeper_resolver.rulesets.rulebook.play.round import Round
from roundkeeper_resolver.rulesets.rulebook.turns import BookTurns
from roundkeeper_resolver.turns.scene import Scene
from roundkeeper_resolver.turns.turn import Turn


class ByBook:
    def __init__(self, book: Book) -> None:
        """Raises BadInputError for rules that leave every outcome to the GM."""
        self._book, self._repertoire = book, repertoire_of(book)
        self._looks_back = "last_action" in names_in_play(book)
        if not (self._repertoire.harmful or self._repertoire.hostile):
            raise BadInputError("odds.no_mechanics", title=book.title)

    def policy(self, scene: Scene[Any, Any]) -> list[Event]:
        book, repertoire = self._book, self._repertoire
        first = repertoire.harmful or repertoire.hostile
        answers = [book.action_named[each.answered_by[0]].label for each in first if each.answered_by]
        reserve = [*repertoire.preparing, *repertoire.hostile] if repertoire.harmful else []
        may_run_out = repertoire.stoppers or all(each.cost or each.only_if or each.choice for each in first)
        rows: list[tuple[str, object, dict[str, Any]]] = [
            ("book", True, {"actions": [each.label for each in first], "several": not book.has_one_action}),
            ("reserve", may_run_out, {"actions": [each.label for each in reserve]}),
            ("choices", any(each.choice for each in first), {}),
            ("again", any(each.again for each in first), {}),
            ("answers", answers, {"actions": list(dict.fromkeys(answers))}),
            ("by_posts", book.by_posts, {}),
            ("wasted", isinstance(book.order, Formula), {}),
            ("ties", isinstance(book.order, Formula) and book.ties == "roster", {}),
        ]
        return [Event(code=code, params=params) for code, holds, params in rows if holds]

    def play(self, scene: Scene[Any, Any], chance: Random, order: Sequence[str]) -> PlayedRound:
        game = Round(BookTurns(self._book, scene), quiet=True)
        policy, state = BookPolicy(game, chance), game.state
        for supply in game.supplies.values():
            supply.draws_own = True  # nobody is there to mend a move that is refused
        if self._book.by_posts:
            turns: list[Turn] = []
            ByPosts(game).play(_one_by_one(game, policy, order, turns))
        else:
            game.places = {name: place for place, name in enumerate(chance.sample(order, len(order)))}
            InOrder(game, policy.turn).play()
            turns = sorted(game.turns, key=lambda turn: game.places[turn.actor])
        changed = state.changed()
        findings = [*game.story.findings, *(each for report in game.reports for each in report.findings)]
        played = PlayedRound(
            turns,
            {
                name: fighter.model_copy(update=state.fields(name)) if name in changed else fighter
                for name, fighter in scene.fighters.items()
            },
            *ending(state),
            {finding.code for finding in findings},
            [each.declaration for report in game.reports for each in report.declarations] if self._looks_back else [],
            list(carried_orders(game)),
        )
        # These refer back to the round, which only the garbage collector could then free, and slowly.
        while game.reports:
            game.reports.pop().declarations.clear()
        game.turns.clear()
        return played


def _one_by_one(game: Round, policy: BookPolicy, order: Sequence[str], turns: list[Turn]) -> Iterator[Turn]:
    """Each fighter chooses knowing what the others have done."""
    for name in order:
        if game.state.stands(name) and (policy.enemies(name) or not ending(game.state)[0]):
            turns.append(policy.turn(name))
            yield turns[-1]

"""The posts that may be turns, each with its dice and the GM's rulings on it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from roundkeeper_resolver.records.posts import Post
from roundkeeper_resolver.records.rulings import Draw, Ruling, TurnRuling
from roundkeeper_resolver.rulesets.rulebook.effects.supply import Die, dice_of
from roundkeeper_resolver.rulesets.rulebook.play.round import Round
from roundkeeper_resolver.turns.posted import posted_turn
from roundkeeper_resolver.turns.ruled import apply_rulings
from roundkeeper_resolver.turns.turn import NO_TARGET, Declared, Turn


@dataclass(frozen=True)
class Posted:
    """A turn that the GM ordered outside any post comes last, and has no post."""

    place: int
    post: Post | None
    turn: Turn
    dice: list[Die] = field(default_factory=list)
    is_ordered: bool = False

    @property
    def name(self) -> str:
        return self.turn.actor

    @property
    def id(self) -> str | None:
        return self.post.id if self.post else None

    @property
    def worded(self) -> list[Declared]:
        return [step for step in self.turn.part().steps if not is_bare(step)]


def is_bare(step: Declared) -> bool:
    """Only a roll declared it."""
    return step.fault == NO_TARGET and (step.source.field or "").startswith("rolls.") and not step.entered


class PostedTurns:
    def __init__(self, game: Round) -> None:
        self._game, self._scene, self._table = game, game.scene, game.table
        self.of = {name: sorted(self._posts_of(name), key=lambda each: each.place) for name in game.scene.fighters}
        self.in_order = sorted((each for own in self.of.values() for each in own), key=lambda each: each.place)

    def add(self, turn: Turn) -> Posted:
        """A turn that no post declares."""
        self.of[turn.actor].append(posted := Posted(len(self._game.places), None, turn, is_ordered=True))
        return posted

    def ruled(self, posts: Sequence[Posted], arrange: Callable[[Turn], None]) -> Turn:
        """The turn that a post and those that mend it come to. It is arranged before and after the rulings."""
        turn = posts[0].turn
        if not posts[0].is_ordered:
            own = [each.post for each in posts if each.post]
            turn = posted_turn(self._table.texts, turn.actor, attacked=False, posts=own)
        draws = [each for each in self._scene.rulings_on(turn.actor) if isinstance(each, Draw)]
        arrange(turn)
        apply_rulings(turn, self._table.orders, [*self.rulings(posts), *draws])
        arrange(turn)
        return turn

    def rulings(self, posts: Sequence[Posted]) -> list[Ruling]:
        """A ruling that names no post of the fighter's is about their last turn."""
        name, ids = posts[0].name, [each.id for each in posts]
        own = self.of[name]
        is_last, known = not own or any(each is own[-1] for each in posts), {each.id for each in own}
        about_turns = (each for each in self._scene.rulings_on(name) if isinstance(each, TurnRuling))
        return [each for each in about_turns if (each.post in ids if each.post in known else is_last)]

    def _posts_of(self, name: str) -> Iterator[Posted]:
        orders, places = self._table.orders, self._game.places
        ruled_on = {each.post for each in self._scene.rulings_on(name) if isinstance(each, TurnRuling)}
        for post in () if self._game.rules.is_npc(name) else self._scene.posts[name]:
            turn = posted_turn(self._table.texts, name, attacked=False, posts=[post])
            self._game.turns.append(turn)
            if turn.part().steps or turn.rolls or post.id in ruled_on:
                yield Posted(places[post.id], post, turn, list(dice_of(turn.rolls)))
        for post, turn in orders.turns(name) if orders.takes_orders(name) else ():
            yield Posted(places[post.id], post, turn, list(dice_of(turn.rolls)), is_ordered=True)

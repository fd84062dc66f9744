"""A fighter's dice: those that they rolled, given out by their comments, sides and order, and those that are drawn."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from roundkeeper_resolver.dice import draw
from roundkeeper_resolver.rulesets.rulebook.debts import Debt, OwedError
from roundkeeper_resolver.rulesets.rulebook.effects.needs import Sides
from roundkeeper_resolver.rulesets.rulebook.formulas.values import Rolled
from roundkeeper_resolver.turns.turn import PostedRoll

SPARE = "spare"  # the purpose of a roll with no comment that was made for no declared action


@dataclass(eq=False, slots=True)
class Die:
    roll: PostedRoll
    sides: int
    face: int
    count: int = 1  # more where the forum shows only the total of several
    used_for: Literal["own", "answer"] | None = None


@dataclass(frozen=True, slots=True)
class Need:
    purpose: str
    title: str
    seed_purpose: str  # what it is drawn by
    is_answer: bool = False
    # Rolls with a comment that may be meant for something else: this action's other rolls, or the book's answers.
    rivals: Collection[tuple[str, Sides]] = ()
    looks_at_faces: bool = True


def dice_of(rolls: Iterable[PostedRoll]) -> Iterator[Die]:
    for roll in rolls:
        dice, total = roll.dice, roll.roll.total
        if dice and roll.faces:
            yield from (Die(roll, dice.sides, face) for face in roll.faces)
        elif dice and not roll.roll.faces and total and dice.count <= total - dice.bonus <= dice.count * dice.sides:
            yield Die(roll, dice.sides, total - dice.bonus, dice.count)


@dataclass(slots=True)
class Supply:
    name: str
    lasting_id: str
    seed: str
    draws: bool  # what was not rolled is drawn, and not owed
    settled: Literal["fail", "waive"] | None = None  # the GM's ruling on what is owed
    own: list[Die] = field(default_factory=list)  # those that their own action may use
    for_answers: Callable[[], list[Die]] = list
    drawn: dict[str, int] = field(default_factory=dict)  # how many, by what they were drawn by
    draws_own: bool = False  # for the action of one who declared nothing
    was_settled: bool = False

    def take(self, need: Need, count: int, sides: int, *, is_secret: bool, draws: bool = False) -> Rolled:
        """Raises OwedError. `is_secret`: the number of dice would give a figure away."""
        dice = [die for die in (self.for_answers() if need.is_answer else self.own) if die.sides == sides]
        meant = [die for die in dice if die.roll.purpose == need.purpose]
        free = [die for die in dice if die.roll.purpose != need.purpose and _is_free(die, need)]
        # Where one roll has a comment and the next has none, the row goes on.
        row = meant + free if need.is_answer or len(need.rivals) > 1 else sorted(meant + free, key=dice.index)
        taken, lacking = [], count
        for die in row:
            if lacking and not die.used_for and (die.count == 1 or (die.count <= lacking and not need.looks_at_faces)):
                taken.append(die)
                lacking -= die.count
        if lacking and not (draws or self.draws or (self.draws_own and not need.is_answer)):
            self.was_settled = self.settled is not None
            more = bool(taken) or any(die.used_for == "own" for die in row if not need.is_answer)
            raise OwedError(Debt(self.name, f"{'' if is_secret else lacking}d{sides}", need.title, more))
        for die in taken:
            die.used_for = "answer" if need.is_answer else "own"
        drawn = self.draw(need.seed_purpose, lacking, sides)
        return Rolled([*(die.face for die in taken), *drawn], sides, drawn=bool(lacking))

    def draw(self, purpose: str, count: int, sides: int) -> list[int]:
        """A drawn die depends on neither the target nor the post, so no edit and no ruling rolls it again."""
        before = self.drawn.get(purpose, 0)
        self.drawn[purpose] = before + count
        return draw(self.seed, f"{self.lasting_id}/{purpose}", count, sides, skip=before)


def _is_free(die: Die, need: Need) -> bool:
    """A comment that names nothing which these rules have for such dice is no comment."""
    purpose = die.roll.purpose
    if purpose is None:
        return need.purpose != "initiative"
    if (purpose, die.sides) in need.rivals or (purpose, None) in need.rivals or "initiative" in (purpose, need.purpose):
        return False
    return purpose == SPARE or need.is_answer != die.roll.for_own_turn

"""Dice notation, and the dice that the product draws."""

import hashlib
import hmac
import re
from dataclasses import dataclass
from functools import lru_cache

MOST_DICE = 1000
MOST_SIDES = 10_000
_MINUSES = str.maketrans("−–—‑", "----")
_NOTATION = re.compile(r"([0-9]{0,4})[dкдk]([0-9]{1,5})((?:[+-]{1,2}[0-9]{1,6}|[+-]\([+-]?[0-9]{1,6}\)){0,10})")


@dataclass(frozen=True, slots=True)
class Dice:
    count: int
    sides: int
    bonus: int = 0

    def __str__(self) -> str:
        return f"{self.count}d{self.sides}" + (f"{self.bonus:+d}" if self.bonus else "")


@lru_cache(maxsize=1024)
def parse_dice(text: str) -> Dice | None:
    """Reads `2d6`, `1к10+1`, `D10 − 2` or `1d10 + (-1)`. Any other dice give None."""
    match = _NOTATION.fullmatch("".join(text.lower().translate(_MINUSES).split()))
    if not match:
        return None
    terms = re.findall(r"([(+-]+)([0-9]+)", match[3])
    bonus = sum(int(number) * (-1) ** signs.count("-") for signs, number in terms)
    dice = Dice(int(match[1] or 1), int(match[2]), bonus)
    return dice if 1 <= dice.count <= MOST_DICE and 1 <= dice.sides <= MOST_SIDES else None


def round_seed(secret: str, number: int) -> str:
    return _mac(secret, str(number)).hex()


def commitment(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def draw(seed: str, purpose: str, count: int, sides: int, *, skip: int = 0) -> list[int]:
    """Each die stands alone, so drawing more of them never changes the first ones."""
    return [int.from_bytes(_mac(seed, f"{purpose}/{die}")) % sides + 1 for die in range(skip + 1, skip + count + 1)]


def _mac(key: str, message: str) -> bytes:
    return hmac.digest(key.encode(), message.encode(), "sha256")

"""A linear model's weights, kept so that plain Python loads and adds them quickly."""

import struct
from collections.abc import Iterable, Sequence
from itertools import starmap

WEIGHT_UNIT = 0.07
NO_WEIGHT = 128  # a weight is stored in one byte, as this plus its number of units


class Table:
    """Each feature's row is packed into one integer, so that a single addition adds up all its columns."""

    def __init__(self, names: str, rows: bytes, bias: Sequence[float]) -> None:
        """`names` has a line for each row, and a row has a byte for each column."""
        self.names, self.rows, self.bias = names, rows, bias
        # 32 bits to a column. One more column holds a 1, and so counts the rows in a sum.
        self._columns = struct.Struct(f">{len(bias) + 1}I")
        size = self._columns.size
        wide = bytearray(self._columns.pack(1, *[0] * len(bias))) * (len(rows) // len(bias))
        for column in range(len(bias)):
            wide[4 * column + 7 :: size] = rows[column :: len(bias)]
        packed = starmap(int.from_bytes, struct.iter_unpack(f"{size}s", wide))
        self._packed = dict(zip(names.split("\n"), packed, strict=True))

    def total(self, features: Iterable[str]) -> int:
        """The sum of their rows, still packed. Totals can be added up in turn."""
        return sum(filter(None, map(self._packed.get, features)))

    def scores(self, total: int, scale: float) -> list[float]:
        count, *sums = self._columns.unpack(total.to_bytes(self._columns.size))
        zero, unit = count * NO_WEIGHT, WEIGHT_UNIT * scale
        return [bias + unit * (column - zero) for bias, column in zip(self.bias, sums, strict=True)]

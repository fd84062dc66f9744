"""The number that a word stands for: «2», «два», «второго», «II», «second»."""

from functools import cache

_CARDINALS = "один два три четыре пять шесть семь восемь девять десять одиннадцать двенадцать"
_ORDINAL_STEMS = (
    "перв втор трет четверт пят шест седьм восьм девят десят одиннадцат двенадцат тринадцат четырнадцат пятнадцат "
    "шестнадцат семнадцат восемнадцат девятнадцат двадцат"
)
_FOREIGN = (
    "i ii iii iv v vi vii viii ix x xi xii",
    "one two three four five six seven eight nine ten",
    "first second third fourth fifth sixth seventh eighth ninth tenth",
)
_ENDINGS = "ый ой ого ому ым ом ая ую ое"
_THIRD_ENDINGS = "ий ьего ьему ьим ьем ья ью ьей ье"


@cache
def _numbers() -> dict[str, int]:
    numbers = {word: number for row in (_CARDINALS, *_FOREIGN) for number, word in enumerate(row.split(), 1)}
    for number, stem in enumerate(_ORDINAL_STEMS.split(), 1):
        numbers |= {stem + ending: number for ending in (_THIRD_ENDINGS if number == 3 else _ENDINGS).split()}
    return numbers


def number_of(word: str) -> int | None:
    """`word` is folded. Digits may carry an ending, as in «2-го»."""
    digits = word.rstrip("-абвгдежзийклмнопрстуфхцчшщъыьэюяndrsth") if word[:1].isdecimal() else ""
    return int(digits) if digits.isdecimal() and len(digits) < 10 else _numbers().get(word)

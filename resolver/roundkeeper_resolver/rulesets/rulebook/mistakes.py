"""All the mistakes of a rulebook, where `loading` stops at the first.

Each mistake's lines are blanked, and the rest is loaded again. What may only follow from the blanking is not told.
"""

import re
from itertools import takewhile

from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_resolver.rulesets.rulebook.formulas.tree import key_of
from roundkeeper_resolver.rulesets.rulebook.loading import load

_MOST_LOADS, _MOST_CHARACTERS_LOADED = 40, 600_000
_HEADER = re.compile(r"\s*\[\[?\s*([^\W\d][\w.]*)[^,=]*$")
_PAIR = re.compile(r"\s*(\w[\w .-]*?)\s*=")
_ASSIGNED = re.compile(r"(?<![.\w])(\w+)\s*=(?!=)")
# They are wrong whatever the rest of the book says.
_ON_THEIR_OWN = {
    *("unknown_key", "belongs_on_top", "belongs_above", "belongs_elsewhere", "double_brackets", "single_brackets"),
    *("bad_formula", "bad_saying", "not_a_formula", "bad_name", "reserved_name", "reserved_header", "name_twice"),
    *("header_twice", "not_a_word", "words_in_one", "not_a_condition", "range_in_a_condition", "no_dice_here"),
    *("min_above_max", "not_dice", "backward_range", "hundred_as_zeros", "mixed_letters", "unknown_base"),
}
_ABOUT_A_NAME = {"unknown_name", "unknown_field", "unknown_function", "unknown_entry"}
_KEYS_THAT_DEFINE_NOTHING = {"do", "when", "say", "roll", "before_roll", "cost", "only_if", "formula", "out_when"}
_SECTIONS_THAT_NOTHING_USES = {"action", "trigger", "win", "example"}


def mistakes_in(text: str, source: str = "") -> list[BadInputError]:
    """From the top down. Each has its `line` among its parameters, or None."""
    rest, found = _Rest(text), []
    for _ in range(min(_MOST_LOADS, 1 + _MOST_CHARACTERS_LOADED // (len(text) + 1))):
        try:
            load("\n".join(rest.lines), source)
        except BadInputError as mistake:
            if not rest.explains(mistake):
                found.append(mistake)
            if rest.blank(mistake.params["line"]):
                continue
        break
    headings = {each: each.params["fault"] for each in found if rest.is_heading(each.params["line"])}
    if "rulebook.unknown_key" in headings.values():  # its inner tables then go to the wrong parent
        found = [each for each in found if headings.get(each) not in ("rulebook.key_twice", "rulebook.wrong_parent")]
    return sorted(found, key=lambda mistake: mistake.params["line"] or 0)


class _Rest:
    """The book, less the lines that were found at fault."""

    def __init__(self, text: str) -> None:
        self._whole = text.split("\n")
        self.lines = list(self._whole)
        self._blanked: list[int] = []

    def is_heading(self, line: int | None) -> bool:
        return line is not None and _HEADER.match(self._whole[line - 1]) is not None

    def blank(self, line: int | None) -> bool:
        """A heading goes with its table, and a key with its value. False if nothing more can be found so."""
        if line is None or not self.lines[line - 1].strip():
            return False
        start, end = line - 1, line
        header, is_a_pair = _HEADER.match(self.lines[start]), _PAIR.match(self.lines[start])
        while (header or is_a_pair) and end < len(self.lines):
            following = _HEADER.match(self.lines[end])
            is_inner = header and following and following[1].count(".") > header[1].count(".")
            if (following and not is_inner) or (is_a_pair and _PAIR.match(self.lines[end])):
                break
            end += 1
        self.lines[start:end] = [""] * (end - start)
        top = takewhile(lambda each: not _HEADER.match(each), self.lines)
        if self._entry(start) is None and not any(each.lstrip().startswith("title") for each in top):
            self.lines[start] = 'title = "?"'
        self._blanked += range(start, end)
        return self._blanked.count(start) == 1

    def explains(self, mistake: BadInputError) -> bool:
        """Whether it may be gone once the blanked lines are mended."""
        line, fault, details = (mistake.params[key] for key in ("line", "fault", "details"))
        if not self._blanked:
            return False
        if line is None or line - 1 in self._blanked:
            return True
        code = fault.removeprefix("rulebook.")
        if not mistake.params["trail"] or code in _ON_THEIR_OWN:
            return False
        if code in _ABOUT_A_NAME:
            return self._may_define(details["name"])
        entry, damaged = self._entry(line - 1), set(map(self._entry, self._blanked))
        if fault.startswith("invalid."):
            return not _PAIR.match(self.lines[line - 1]) or code == "invalid.too_short"
        return entry in damaged or not set(map(self._section, (entry, *damaged))) <= _SECTIONS_THAT_NOTHING_USES

    def _may_define(self, name: str) -> bool:
        blanked = [self._whole[place] for place in self._blanked]
        if any(line.lstrip().startswith(("ext", "own_")) for line in blanked):
            return True
        # A variable may be set in one step and read in another, to which a blanked line led.
        assigned = {key_of(word) for line in self._whole for word in _ASSIGNED.findall(line.partition("=")[2])}
        naming = [line for line in blanked if not (key := _PAIR.match(line)) or key[1] not in _KEYS_THAT_DEFINE_NOTHING]
        return key_of(name) in assigned or any(key_of(name) in key_of(line) for line in naming)

    def _entry(self, place: int) -> int | None:
        """The place of the heading of the field, action or other entry that this line belongs to."""
        headers = ((above, _HEADER.match(self._whole[above])) for above in range(place, -1, -1))
        return next((above for above, header in headers if header and "." not in header[1]), None)

    def _section(self, entry: int | None) -> str:
        header = None if entry is None else _HEADER.match(self._whole[entry])
        return header[1] if header else ""

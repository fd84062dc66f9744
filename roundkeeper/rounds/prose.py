"""Carries the GM's edits of a draft over to its next version."""

from collections import defaultdict
from difflib import SequenceMatcher


def merge(base: str, edited: str, fresh: str) -> str:
    """Applies both the GM's changes to `base` and the redraft's. Where both rewrote a line, both wordings stay."""
    lines = base.split("\n")
    gm_dropped, gm_added = _changes(lines, edited.split("\n"))
    redraft_dropped, redraft_added = _changes(lines, fresh.split("\n"))
    merged: list[str] = []
    for place in range(len(lines) + 1):
        merged += gm_added[place]
        merged += [line for line in redraft_added[place] if not line.strip() or line not in gm_added[place]]
        if place not in gm_dropped and place not in redraft_dropped:
            merged += lines[place : place + 1]
    return "\n".join(merged)


def changed_lines(old: str, new: str) -> list[str]:
    """Each line that went, after "- ", and each that came, after "+ "."""
    old_lines, new_lines = old.split("\n"), new.split("\n")
    changes: list[str] = []
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old_lines, new_lines, False).get_opcodes():
        if kind != "equal":
            changes += [f"- {line}" for line in old_lines[start:end] if line.strip()]
            changes += [f"+ {line}" for line in new_lines[new_start:new_end] if line.strip()]
    return changes


def _changes(old: list[str], new: list[str]) -> tuple[set[int], defaultdict[int, list[str]]]:
    """The places of the old lines that went, and the new lines by the place that they stand before."""
    dropped: set[int] = set()
    added: defaultdict[int, list[str]] = defaultdict(list)
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new, False).get_opcodes():
        if kind != "equal":
            dropped.update(range(start, end))
            added[end] += new[new_start:new_end]
    return dropped, added

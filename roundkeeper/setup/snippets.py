"""Edits that the page makes for the GM: a ready piece put where it can stand, or an example taken out."""

import re
from collections.abc import Collection
from itertools import pairwise

from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_templates.phrases import phrase

SNIPPETS = ("field", "action", "outcome", "status", "trigger", "table")
_ENTRY = re.compile(r"\s*\[\[(\w+)\]\]")
_OUTCOME = re.compile(r"\s*\[\[action\.outcome\]\]")


def snippet(language: str, kind: str) -> str:
    return phrase(language, f"rule_text.{kind}")


def with_snippet(text: str, language: str, kind: str, near: int) -> tuple[str, int]:
    """The new text, and the line at which the piece begins. An outcome joins the action nearest to the line `near`."""
    lines = text.rstrip().split("\n")
    entries = [(place, found[1]) for place, line in enumerate(lines) if (found := _ENTRY.match(line))]
    if kind == "outcome":
        place = _place_for_an_outcome(lines, entries, near - 1)
    else:
        place = next((place for place, section in entries if section == "example"), len(lines))
    while 0 < place < len(lines) and lines[place - 1].startswith("#"):  # a comment stays with what it is about
        place -= 1
    above = "\n".join(lines[:place]).rstrip()
    parts = [above, snippet(language, kind), "\n".join(lines[place:])]
    return "\n\n".join(filter(None, parts)) + "\n", above.count("\n") + 3 if above else 1


def without_examples(text: str, at: Collection[int | None]) -> str:
    """Takes out each `[[example]]` that holds one of these lines."""
    lines = text.split("\n")
    starts = [(place, found[1]) for place, line in enumerate(lines) if (found := _ENTRY.match(line))]
    for (start, section), (end, _) in reversed(list(pairwise([*starts, (len(lines), "")]))):
        if section == "example" and any(place + 1 in at for place in range(start, end)):
            del lines[start:end]
    return "\n".join(lines).rstrip() + "\n"


def _place_for_an_outcome(lines: list[str], entries: list[tuple[int, str]], near: int) -> int:
    """Before the action's other outcomes, the last of which takes all that is left."""
    bounds = pairwise([*entries, (len(lines), "")])
    actions = [range(start, end) for (start, section), (end, _) in bounds if section == "action"]
    fitting = [
        action
        for action in actions
        if any(re.match(r"\s*roll\s*=", lines[place]) for place in action)
        and any(_OUTCOME.match(lines[place]) for place in action)
    ]
    if not fitting:
        raise BadInputError("rules_page.no_action_for_outcome")
    action = min(fitting, key=lambda one: max(one.start - near, near - one[-1], 0))
    return next(place for place in action if _OUTCOME.match(lines[place]))

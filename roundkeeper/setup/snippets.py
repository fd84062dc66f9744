"""Ready pieces of a rulebook, and where in a GM's text each can stand."""

import re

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


def _place_for_an_outcome(lines: list[str], entries: list[tuple[int, str]], near: int) -> int:
    """Before the action's other outcomes, the last of which takes all that is left."""
    ends = [place for place, _ in entries[1:]] + [len(lines)]
    actions = [range(start, end) for (start, section), end in zip(entries, ends, strict=False) if section == "action"]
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

"""How a weapon's name goes into a Russian sentence: «из арбалета», «секирой», «бросает гранату»."""

from roundkeeper_resolver.rulesets.tactical.sheet.arms import FIRED, THROWN
from roundkeeper_resolver.russian.morphology import analyses, inflected, known_analyses
from roundkeeper_resolver.russian.spelling import fold

_CASES = {"gen": "gent", "acc": "accs", "ins": "ablt"}


def handling(name: str) -> dict[str, str] | None:
    """`how` it is used, and its forms. None unless it is a common noun, perhaps after adjectives, with sure forms."""
    *adjectives, noun = words = name.lower().split()
    forms = {case: [*(_adjective(word, tag) for word in adjectives), _noun(noun, tag)] for case, tag in _CASES.items()}
    if not name[1:].islower() or not all(word for form in forms.values() for word in form):
        return None
    keys = set(map(fold, words))
    how = "thrown" if keys & THROWN else "fired" if keys & FIRED else "held"
    return {"how": how} | {case: " ".join(form) for case, form in forms.items()}


def _noun(word: str, case: str) -> str:
    readings = [each for each in known_analyses(word) if each.has("NOUN", "nomn", "inan") and not each.proper]
    forms = {inflected(word, reading, case) or "" for reading in readings}
    return forms.pop() if len(forms) == 1 else ""


def _adjective(word: str, case: str) -> str:
    reading = next((each for each in analyses(word)[:2] if each.has("ADJF", "nomn")), None)
    if reading is None:
        return ""
    return word if case == "accs" and not reading.has("femn") else inflected(word, reading, case) or ""

"""A rulebook's words for the reader, and what a reading comes to under its rules."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from roundkeeper_resolver.bbcode import own_words
from roundkeeper_resolver.reading.reader import read
from roundkeeper_resolver.reading.single import one_action
from roundkeeper_resolver.reading.steps import OTHER, Reading, Source, Speaker, Step
from roundkeeper_resolver.reading.vocabulary import Vocabulary
from roundkeeper_resolver.records.readings import Mark
from roundkeeper_resolver.rulesets.rulebook.book import MOST_TARGETS, PASS, Action, Book, Vocable
from roundkeeper_resolver.rulesets.rulebook.fitting import (
    PARTS,
    TIMES,
    WHOLE,
    aimed_at_oneself,
    repeated,
    told_once,
    with_hints,
    with_own_choices,
    without_answering_rolls,
)
from roundkeeper_resolver.rulesets.rulebook.terms import (
    as_read,
    entry_of,
    links_of,
    reflexives,
    unit_of,
    with_adverbs,
    with_guesses,
    with_partners,
)

AGAIN, ON_A_ROLL, ONESELF = "_again", "_on_a_roll", "_oneself"  # choices that no rulebook can name
_TARGETS = {"enemy": "enemy", "ally": "ally", "friend": "ally", "fallen": "fallen", "anyone": "anyone"}
_LINKS = {"enemy": "к у", "ally": "на в над перед", "fallen": "на над", "anyone": "к"}  # «барьер на Тео»
_REPEATS = (
    {"name": TIMES, "words": "раз выстрел удар атака дважды трижды twice"},
    {"name": TIMES, "words": "х x", "may_lead": True},
    {"name": PARTS, "words": "полудействия полудействий действия действий"},  # «2 действие» is the second
    {"name": WHOLE, "words": "ход"},
)


@lru_cache(maxsize=32)
def vocabulary_of(book: Book) -> Vocabulary:
    main = book.main_action
    actions = sorted((each for each in book.action if each.name != OTHER), key=lambda each: each is main)
    choices = [each for action in book.action for each in action.choice]
    entries: list[Vocable] = [*actions, *choices]
    taken = {word for each in entries for word in entry_of(each.words)["words"].split()}
    more: list[dict[str, Any]] = []
    for action in book.action:
        if own := _self_words(action):
            more.append({"name": ONESELF, **entry_of(own), "reflexive": True})
        if again := action.again:
            further = {"further": True, "condition": True}
            entry = _entry(again)
            # As one word, "bonus attack" would no longer name the attack.
            parted = {"phrases": [*entry["phrases"], *map(as_read, entry["literals"])], "literals": []}
            more.append({"name": AGAIN, **entry, **parted, **further, "loose": False})
            more += [{"name": ON_A_ROLL, **entry_of(again.roll_words), **further}] * bool(again.roll_words)
    units = [{"name": each.name, **unit_of(each.words), "example": each.example} for each in choices if each.amount]
    return Vocabulary(
        {
            "action": [_action(book, action, taken) for action in actions],
            "choice": [
                *({"name": each.name, **with_adverbs(_entry(each))} for each in choices if not each.amount),
                *more,
            ],
            "unit": [*units, *(() if book.has_one_action or book.extends else _REPEATS)],
            "classes": book.classes,
            "other_deeds_are_talk": book.by_posts and OTHER not in book.action_named,
        }
    )


def read_turn(book: Book, text: str, speaker: Speaker, *, source: Source = "message") -> Reading:
    """Answers come first, then the turn's own steps, then those that a roll has to earn, with the choice AGAIN."""
    reading = read(text, speaker, vocabulary_of(book), source)
    if book.by_posts and source == "story" and reading.tentative:
        return replace(reading, steps=(), tentative=False)
    if (kept := without_answering_rolls(reading.steps, text, _answering_words(book))) != reading.steps:
        reading = replace(reading, steps=kept)
        if not kept:
            return replace(reading, tentative=False)
    if OTHER in book.action_named and not (book.main_action or _declares(reading)):
        return _anything(text, speaker, reading)
    steps = [replace(step, choices=step.choices - {ONESELF}) for step in reading.steps]
    if book.by_posts and source == "story":
        extras = [step for step in steps if AGAIN in step.choices]
        steps = [*told_once(book, [step for step in steps if step not in extras]), *extras]
    steps = with_own_choices(book, steps)
    steps = steps if source == "story" else with_hints(book, steps, text)
    answers = [_as_an_answer(step, speaker) for step in steps if step.action in book.answers and not step.conditional]
    steps = [aimed_at_oneself(book, step, speaker) for step in steps if step.action not in book.answers]
    own = (
        _with_extras(book, steps)
        if book.has_one_action
        else [each for step in steps for each in repeated(book, step, is_alone=len(steps) == 1)]
    )
    return replace(reading, steps=(*answers, *own))


@lru_cache(maxsize=32)
def _answering_words(book: Book) -> frozenset[str]:
    """Those for the rolls that a fighter makes outside their own actions."""
    steps = [each for each in book.step if each.by == "target"] + [
        each for each in book.trigger if each.by != "program"
    ]
    entries = (
        with_partners(with_guesses(entry_of(each.comment), each.label, set(), is_aimed=False, nouns_alone=False))
        for each in steps
    )
    words = {word for entry in entries for word in entry["words"].split()}
    return frozenset({*words, *reflexives(words)})


def _as_an_answer(step: Step, speaker: Speaker) -> Step:
    """It needs no target, and whom it names only tells which attack it is for."""
    return replace(step, targets=tuple(name for name in step.targets if name != speaker.fighter.name), fault=None)


def _declares(reading: Reading) -> bool:
    return (
        bool(reading.steps)
        and not reading.tentative
        and all(step.action not in (None, OTHER) for step in reading.steps)
    )


def _anything(text: str, speaker: Speaker, reading: Reading) -> Reading:
    words = own_words(text)
    if not any(letter.isalnum() for letter in words.text):
        return reading
    named = [each for each in speaker.roster.mentions(words.text) if each.name != speaker.fighter.name]
    targets = tuple(dict.fromkeys(each.name for each in named if each.name))
    marks = (
        *(Mark("action", start, start + len(run)) for start, run in words.runs(0, len(words.text)) if run.strip()),
        *(Mark("target", *words.source_span(*each.span)) for each in named if each.name),
    )
    only_asks = reading.to_the_gm and not reading.steps
    step = Step(OTHER, targets, span=(0, len(text)), marks=marks)
    return Reading((step,), to_the_gm=reading.to_the_gm, tentative=only_asks)


def _with_extras(book: Book, steps: list[Step]) -> list[Step]:
    vocabulary, earned = vocabulary_of(book), next((each.name for each in book.action if each.again), None)
    extras = [step for place, step in enumerate(steps) if earned and _is_an_extra(step, is_first=not place)]
    plain = [step for step in steps if all(step is not extra for extra in extras)]
    most = max((_most_targets(book, step) for step in plain), default=1)
    main = one_action(plain, vocabulary, most_targets=most)
    result = [replace(main, choices=main.choices - {AGAIN, ON_A_ROLL})] if main else []
    for extra in (step for step in extras if step.action != OTHER):
        is_planned = extra.conditional or bool(result) or bool(extra.only_if_fallen)
        single = one_action([replace(extra, conditional=False, only_if_fallen=None)], vocabulary) or extra
        result.append(
            replace(single, action=single.action or earned, choices=frozenset({AGAIN}), conditional=is_planned)
        )
    return result


def _most_targets(book: Book, step: Step) -> int:
    action = book.action_named.get(step.action or "") or book.main_action
    if action is None or (action.target and action.targets != "all"):
        return int(action.targets) if action else 1
    return MOST_TARGETS if action.name != PASS else 1


def _is_an_extra(step: Step, *, is_first: bool) -> bool:
    on_a_roll = ON_A_ROLL in step.choices and (step.conditional or not is_first or not step.action)
    return AGAIN in step.choices or on_a_roll or step.only_if_fallen is not None


def _action(book: Book, action: Action, taken: set[str]) -> dict[str, Any]:
    """`taken` are the words that the GM gave to any action or choice. None is guessed for another."""
    main, is_answer = book.main_action, action.name in book.answers
    is_main, is_idle = action is main, action.name == PASS
    written = [*action.words, *_self_words(action)]
    entry = _entry(action.model_copy(update={"words": written}))
    is_hostile = entry["loose"] and action.target == "enemy" and not (is_main or is_answer)
    target = "enemy" if is_answer else _TARGETS.get(action.target or "") if action.targets != "all" else None
    if entry["loose"]:
        # In prose the noun for a deed with no target is too often something else: «даёт сдачи».
        is_bare = (book.declared_in or ("story" if book.by_posts else "")) == "story" and not target
        entry = with_guesses(entry, action.title, taken, is_aimed=bool(target) and not is_answer, nouns_alone=is_bare)
    links = "от owner" if is_answer else "" if not entry["loose"] or is_main else _LINKS.get(target or "", "")
    return entry | {
        "name": action.name,
        "target": target,
        "needs_target": not is_answer,
        "or_oneself": action.target == "friend" or bool(action.self_words),
        "links": " ".join([action.links, links, *links_of(written if entry["loose"] else ())]),
        "weak": action.weak,
        "violent": is_main,
        "idle": is_idle,
        "outranks": [*action.outranks, *([main.name] if main and (is_idle or is_hostile) else [])],
    }


def _self_words(action: Action) -> list[str]:
    """With «лечиться» for «лечить», if a fighter may do it to themselves."""
    return [*action.self_words, *(reflexives(action.words) if action.target == "friend" else ())]


def _entry(entry: Vocable) -> dict[str, Any]:
    """One that has phrases says itself where its words count."""
    data = with_partners(entry_of(entry.words)) if entry.phrases else entry_of(entry.words)
    return data | {"phrases": [*entry.phrases, *data["phrases"]], "example": entry.example, "loose": not entry.phrases}

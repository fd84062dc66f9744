"""What needs no model: a stated roll (C1), a plain call to assist (C3), and orders that take too long (C5)."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from roundkeeper_resolver.conduct.sentences import Sentence, Word
from roundkeeper_resolver.conduct.words import classes
from roundkeeper_resolver.russian.morphology import analyses

_FACE = r"(?:10|[1-9]|(?:единиц|(?:единич|двой|двоеч|трой|троеч|(?:четв|пят|шест|сем|восьм)ер|девят|десят)к)[аыуи])"
_STATED_ROLL = re.compile(
    rf"(?:^| )(?:(?:выкинула?|выбросила?|наролли?ла?|выпал[аои]?|на (?:кубе|кубике|дайсе)|i rolled(?: an?)?)"
    rf" (?:(?:аж|целых|всего|чист..|натуральн..) )?{_FACE}(?:$| (?:на|и|но|а|так|по|мимо|с|против)\b)"
    rf"|{_FACE} на (?:кубе|кубике|дайсе)\b)"
)
_NOT_THIS_ROLL = re.compile(
    r"\b(?:если|бы|допустим|(?:на)?пример|когда|тогда|прошл\w+|предыдущ\w+|сводк\w+|том|тот|тебя"
    r"|(?:нужна|нужно|надо) \w+ на)\b"
)
_CALL_TO_ASSIST = re.compile(
    r"(?<!\bне )\b(?:помоги|помогай|подсоби|пособи|подмогни)(?:те)? (?:ка |же )?(?:мне )?"
    r"(?:в атаке|с <target/>|(?:его |ее )?(?:добить|завалить|прикончить|убить|свалить|одолеть|достать))"
)
_PRAYER = re.compile(
    r"\b(?:боже|господи|господь|боги?|богиня|всеотец|предки|духи|^один|^тор) (?:\w+ )?(?:помо|дай|направ)"
)

# Five seconds hold about fifteen words. The rule forbids orders far longer than that.
_LONG_ORDERS = 30
_VERY_LONG_ORDERS = 45
_FEWEST_COMMANDS = 3
_FILLERS = frozenset({"помнишь", "помните", "знаешь", "знаете", "понимаешь", "видишь", "слышишь", "прости", "извини"})
_COMMAND_ENDING = re.compile(r"..(?:[ийь]|те|шь|[еи]м)(?:с[яь])?$")


def states_roll(sentence: Sentence) -> bool:
    text = sentence.text
    return bool(_STATED_ROLL.search(text)) and "?" not in sentence.stop and not _NOT_THIS_ROLL.search(text)


def calls_to_assist(sentence: Sentence) -> bool:
    return bool(_CALL_TO_ASSIST.search(sentence.text))


def is_prayer(sentence: Sentence) -> bool:
    return bool(_PRAYER.search(sentence.text)) and all(word.text != "<ally>" for word in sentence.words)


def long_orders(sentences: Sequence[Sentence]) -> tuple[tuple[int, int], bool] | None:
    """Where the author gives orders that would not fit in a round, and whether they are far over the limit."""
    speeches = [speech for speech in _speeches(sentences) if speech]
    if sum(map(len, speeches)) < _LONG_ORDERS:
        return None
    orders = [speech for speech in speeches if _gives_orders(speech)]
    words = [word for speech in orders for word in speech]
    if len(words) < _LONG_ORDERS or sum(map(_is_command, words)) < _FEWEST_COMMANDS:
        return None
    return (words[0].start, words[-1].end), len(words) >= _VERY_LONG_ORDERS


def _speeches(sentences: Sequence[Sentence]) -> Iterator[list[Word]]:
    """What is said aloud in each paragraph. One that opens by calling an ally is speech even with no dash."""
    for _, paragraph in groupby(sentences, key=lambda sentence: sentence.paragraph):
        words = [word for sentence in paragraph for word in sentence.words]
        spoken = [word for word in words if word.spoken]
        calls_ally = len(words) > 1 and words[0].text == "<ally>" and words[1].opens_clause
        yield words if calls_ally and not spoken else spoken


def _gives_orders(speech: Sequence[Word]) -> bool:
    """It is addressed to one's own side, and one word in twenty at least is a command."""
    to_allies = any(
        word.text == "<ally>" or (word.text.endswith(("те", "тесь")) and _is_command(word)) for word in speech
    )
    to_allies = to_allies or sum("let_us" in classes(word.text) for word in speech) > 1
    return to_allies and sum(map(_is_command, speech)) * 20 >= len(speech)


def _is_command(word: Word) -> bool:
    """«бей», «держать строй», «ты идёшь слева» or «заходим с тыла»."""
    if word.text in _FILLERS or not _COMMAND_ENDING.search(word.text):
        return False
    reading = analyses(word.text)[0]
    if reading.has("INFN"):
        return word.opens_clause
    return reading.has("VERB") and (reading.has("impr") or reading.has("2per") or reading.has("1per", "plur"))

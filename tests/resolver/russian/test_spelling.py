import pytest

from roundkeeper_resolver.russian.morphology import analyses, is_known
from roundkeeper_resolver.russian.numerals import number_of
from roundkeeper_resolver.russian.spelling import fold, in_latin_layout, in_russian_layout, latin_sounds, sound


@pytest.mark.parametrize(
    ("word", "folded"),
    [("Пёс", "пес"), ("Клaвa", "клава"), ("Кла\u0301ва", "клава"), ("Каи\u0306", "кай"), ("Björn", "bjorn")],
)
def test_fold(word, folded):
    assert fold(word) == folded


@pytest.mark.parametrize(
    ("latin", "russian"),
    [("vasya", "вася"), ("bjorn", "бьорн"), ("zhora", "жора"), ("jack", "джек"), ("blade", "блэйд"), ("mike", "майк")],
)
def test_transliterated_and_english_names_sound_as_in_russian(latin, russian):
    assert sound(russian) in latin_sounds(latin)
    assert sound("клава") not in latin_sounds(latin)


def test_layouts():
    assert in_russian_layout(",m. Rkfde") == "бью Клаву"
    assert in_latin_layout("Кфмут") == "Raven"


@pytest.mark.parametrize(
    ("word", "number"),
    [("12", 12), ("2-го", 2), ("третьему", 3), ("два", 2), ("iv", 4), ("2nd", 2), ("орк", None), ("9" * 5000, None)],
    ids=lambda value: str(value)[:10],
)
def test_number_of(word, number):
    assert number_of(word) == number


def test_morphology_takes_any_word():
    verb = analyses("Ударила")[0]
    assert (verb.lemma, verb.has("past"), is_known("ударила")) == ("ударить", True, True)
    assert (analyses("Raven")[0].lemma, is_known("Raven"), is_known("")) == ("raven", False, False)

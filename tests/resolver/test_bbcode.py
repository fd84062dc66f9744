import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roundkeeper_resolver.bbcode import escape, own_words, plain, tokens, without_controls

seeded = settings(derandomize=True, deadline=None, max_examples=300, database=None)
PIECES = [
    "[",
    "]",
    "[/",
    "b",
    "[b]",
    "[/b]",
    "[quote=Ян]",
    "[/quote]",
    "[noparse]",
    "[/noparse]",
    "[/PLAIN]",
    "noparse]",
]
markup = st.lists(st.sampled_from([*PIECES, "[s]", "[/s]", "\u200b", "\x1b", "\n", "слово "]), max_size=14).map("".join)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("[B]бью[/b] [color=red]Яна[/color]", ["бью", "Яна"]),
        ("[quote=Ян]а[quote]б[/quote]в[/quote]г", ["г"]),
        ("Яна[s]не его[/s]бью", ["Яна", "бью"]),
        ("[quote]не закрыта", ["не", "закрыта"]),
        ("[noparse][quote]а[/quote][/noparse]", ["[quote]а[/quote]"]),
        ("[img]http://example.org/a.png[/img][злобно] Кла\u00adву", ["[злобно]", "Клаву"]),
    ],
)
def test_own_words(source, words):
    assert own_words(source).text.split() == words


def test_a_span_leads_back_to_the_source():
    source = "[quote]Атакую Васю[/quote] [b]Атакую[/b] Клаву"
    words = own_words(source)
    start = words.text.index("Клаву")
    assert source[slice(*words.source_span(start, start + 5))] == "Клаву"


@seeded
@given(markup)
def test_escaped_text_shows_as_itself_and_holds_no_live_tag(text):
    assert plain(escape(text)).text == without_controls(text)
    assert {token.tag for token in tokens(escape(text))} <= {None, "noparse"}


@seeded
@given(markup)
def test_tokens_cover_the_source_and_each_letter_maps_back(source):
    assert "".join(source[token.start : token.end] for token in tokens(source)) == source
    words = own_words(source)
    for place, letter in enumerate(words.text):
        assert letter.isspace() or source[slice(*words.source_span(place, place + 1))] == letter

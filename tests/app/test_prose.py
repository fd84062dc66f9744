from hypothesis import given, settings
from hypothesis import strategies as st

from roundkeeper.rounds.prose import changed_lines, merge

texts = st.lists(st.sampled_from(["", "а", "б", "в", "г", "д"]), max_size=8).map("\n".join)


def test_both_sides_changes_are_kept():
    assert merge("а\nб\nв", "вступление\nа\nв", "а\nб\nв\nг") == "вступление\nа\nв\nг"


def test_a_line_that_both_rewrote_keeps_both_wordings():
    assert merge("а\nмимо\nв", "а\nстрела ушла в небо\nв", "а\nпопал\nв") == "а\nстрела ушла в небо\nпопал\nв"
    assert changed_lines("а\nмимо\nв", "а\nпопал\nв") == ["- мимо", "+ попал"]


@settings(derandomize=True, deadline=None)
@given(texts, texts)
def test_a_side_that_changed_nothing_gives_way(base, other):
    assert merge(base, other, base) == other
    assert merge(base, base, other) == other

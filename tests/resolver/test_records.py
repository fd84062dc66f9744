import pytest

from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_resolver.records.rounds import RoundFile
from roundkeeper_resolver.records.rulings import Leave, SetOptions, Undo, in_force, with_options
from roundkeeper_templates.phrases import explain

EMPTY = {"ruleset": "skirmish", "fighters": []}


@pytest.mark.parametrize(
    ("data", "place", "words"),
    [
        ([], "", "[]"),
        ({"fighters": []}, "ruleset", "обязательное"),
        (EMPTY | {"post": []}, "", "«posts»"),
        (EMPTY | {"format": 2}, "format", "«2»"),
        (EMPTY | {"round": 0}, "round", "не меньше 1"),
        (EMPTY | {"deadline": "2030-01-01T10:00"}, "deadline", "часовым поясом"),
        (EMPTY | {"fighters": [{}] * 2001}, "fighters", "2000"),
        (EMPTY | {"rulings": [{"actor": "Ян"}]}, "rulings[0]", "kind"),
        (EMPTY | {"rulings": [{"kind": "ban"}]}, "rulings[0]", "«ban»"),
        (
            EMPTY | {"posts": [{"id": 1, "character": "Ян", "rolls": [{"dice": "d6", "faces": ["x"]}]}]},
            "posts[0].rolls[0].faces[0]",
            "«x»",
        ),
    ],
)
def test_a_broken_round_file_gets_its_place_and_a_fix(data, place, words):
    with pytest.raises(BadInputError) as raised:
        RoundFile.parse(data)
    assert raised.value.place == place
    assert words in explain("ru", raised.value)


def test_an_undo_can_be_undone():
    rulings = [Leave(actor="Ян"), Leave(actor="Яна", id="x"), Undo(ruling="1")]
    assert [ruling.id for ruling in in_force(rulings)] == ["x"]
    assert [ruling.id for ruling in in_force([*rulings, Undo(ruling="3")])] == ["1", "x"]


def test_a_table_of_options_is_added_to():
    ruling = SetOptions(fields={"covers": {"стена": "full"}, "conduct": False})
    merged = with_options({"covers": {"ящики": "half"}, "conduct": True}, [ruling])
    assert merged == {"covers": {"ящики": "half", "стена": "full"}, "conduct": False}

"""Two or three rules at once. Each case is its posts, the changes to the arena, the hp lost and the findings."""

import pytest

from tests.resolver.tactical.arena import HIT, play, post

GRENADE = {"weapons": "граната 2d6"}
THROW = post("Лина", "Бросаю гранату в Гоблина", *HIT)
CASES = {
    "T1-T8-a-fallback-has-its-own-soak": (
        [post("Лина", "Стреляю в Орка", *HIT), post("Торвальд", "Бью Орка, а если он мёртв, то Гоблина", *HIT)],
        {"Орк": {"hp": 5}, "Гоблин": {"soak": 1}},
        {"Орк": 5, "Гоблин": 3},
        [],
    ),
    "T3-T22-a-handed-turn-comes-in-time-to-soften": (
        [
            post("Лина", "Пас, передаю ход Торвальду"),
            post("Торвальд", "Смягчаю удар", "1d10 1 защита"),
            post("Орк", "Бью Торвальда", "2d6 2,6"),
        ],
        {"options": {"initiative": "popcorn"}},
        {"Торвальд": 2},
        [],
    ),
    "T4-T7-a-cut-move-falls-short": (
        [post("Торвальд", "Бегу на 2 дистанции к Гоблину и бью его", *HIT)],
        {"line": True},
        {},
        ["out_of_range", "too_far"],
    ),
    "T8-T11-a-flat-bonus-is-halved-too": (
        [post("Лина", "Стреляю в Орка", *HIT)],
        {"Лина": {"weapons": "пистолет 2d6+3"}, "Орк": {"cover": "half"}},
        {"Орк": 5},
        [],
    ),
    "T10-T25-the-penalty-spoils-a-zone-defence": (
        [post("Тролль", "Стреляю в Лину", "4d6 4,4,4,4"), post("Лина", "Пас", "1d10 9 защита")],
        {"Тролль": {"keywords": {"стрелок": 2}}},
        {"Лина": 16},
        [],
    ),
    "T12-T26-a-shot-before-the-blast-exposes": (
        [THROW, post("Гоблин", "Стреляю в Торвальда"), post("Торвальд", "Пас", "1d10 9 защита")],
        {"Лина": GRENADE, "Гоблин": {"cover": "full"}},
        {"Гоблин": 3},
        [],
    ),
    "T14-T21-aiming-takes-the-second-targets-reaction": (
        [post("Торвальд", "Прицеливаюсь, бью Орка и Гоблина одним ударом", "2d10 9,9", "3d6 1,2,3")],
        {},
        {"Орк": 6},
        ["too_many_targets"],
    ),
    "T16-T25-a-miss-grazes-and-still-jams": (
        [post("Лина", "Очередь по Орку, реакцией стреляю в Гоблина", "2d10 1,9", "2d6 3,3")],
        {"Лина": {"weapons": "автомат 2d6 очередь"}, "options": {"zone_miss": "half"}},
        {"Орк": 3},
        ["weapon_jammed"],
    ),
    "T19-T26-off-balance-cannot-run": (
        [THROW, post("Торвальд", "Вывожу Гоблина из равновесия", "1d10 9"), post("Гоблин", "Убегаю от гранаты")],
        {"Лина": GRENADE},
        {"Гоблин": 7},
        ["too_far"],
    ),
    "T22-T25-softening-soak-and-a-zone": (
        [post("Лина", "Смягчаю удар", "1d10 9 защита"), post("Тролль", "Стреляю в Лину", "4d6 5,4,6,6")],
        {"Лина": {"soak": 1}},
        {"Лина": 4},
        [],
    ),
    "T23-T26-running-from-a-grenade-into-fire": (
        [THROW, post("Торвальд", "Подавляю Гоблина", "2d6 1,2"), post("Гоблин", "Убегаю от гранаты")],
        {"Лина": GRENADE, "Торвальд": {"weapons": "лук 2d6"}},
        {"Гоблин": 6},
        [],
    ),
}


@pytest.mark.parametrize(("posts", "changes", "lost", "findings"), CASES.values(), ids=CASES)
def test_combination(posts, changes, lost, findings):
    played = play(*posts, **changes)
    assert (played.lost, [code for code, _ in played.findings]) == (lost, findings)

"""Which words each step is said to rest on."""

import pytest

from roundkeeper_resolver.records.rounds import RoundFile
from roundkeeper_resolver.resolve import resolve

SIDES = {"Бьорн": "Север", "Ульф": "Север", "Клава": "Юг", "Пётр": "Юг"}
FIGURES = {"skirmish": {"coolness": 8}, "tactical": {"hp": 20, "defense": 5, "weapons": "меч 1d6"}, "freeform": {}}


def roll(comment=""):
    return {"dice": "1d10", "faces": [3], "comment": comment}


def played(*posts, ruleset="skirmish", **more):
    fighters = [{"name": name, "side": side, **FIGURES[ruleset]} for name, side in SIDES.items()]
    posts = [{"id": str(at), "character": "Бьорн", **post} for at, post in enumerate(posts, 1)]
    file = RoundFile.parse({"ruleset": ruleset, "fighters": fighters, "posts": posts, **more})
    return file, resolve(file)


def marks(*posts, **more):
    """For each step, its marks as "role words", after the post and the field if those are not the first message."""
    file, outcome = played(*posts, **more)
    steps = []
    for step in outcome.steps:
        steps.append(set())
        for quote in step.quotes:
            post = file.posts[int(quote.post) - 1]
            texts = {**dict(post), **{f"rolls.{at}.comment": one.comment for at, one in enumerate(post.rolls)}}
            text = texts[quote.field] if quote.field else quote.text
            where = "" if (quote.post, quote.field) == ("1", "master_message") else f"{quote.post}/{quote.field} "
            steps[-1] |= {f"{where}{role} {text[start:end]}" for role, start, end in quote.marks}
    return steps


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Мщу за Ульфа, БЬЮ петра", {"action БЬЮ", "target петра"}),
        ("[quote]Бью Клаву[/quote][s]Бью Клаву[/s] Ру\xadблю [b]Петра[/b]", {"action Ру\xadблю", "target Петра"}),
        ("Клава мне надоела. Бью её", {"action Бью", "target её", "target Клава"}),
        ("Бью Клаву. Нет, лучше Петра", {"target Петра"}),
        ("Бью жирного", {"action Бью", "unclear жирного"}),
        ("Бью Клаву или Петра", {"action Бью", "unclear Клаву", "unclear Петра"}),
        ("Помогаю Ульфу и бью Клаву", {"unclear Помогаю", "unclear Ульфу", "unclear бью", "unclear Клаву"}),
        ("Поджигаю мост", {"unclear Поджигаю мост"}),
    ],
)
def test_a_message(message, expected):
    assert marks({"master_message": message}) == [expected]


def test_a_planned_bonus_attack_is_a_step_of_its_own():
    _, second = marks({"master_message": "Бью Клаву. Если выпадет десятка, то Петра", "rolls": [roll()]})
    assert {"target Петра", "condition Если выпадет десятка"} <= second


def test_a_rolls_comment_or_a_later_post_names_the_target():
    assert marks({"master_message": "Атакую", "rolls": [roll("по Клаве")]}) == [
        {"action Атакую", "1/rolls.0.comment target Клаве"}
    ]
    (step,) = marks({"master_message": "Атакую жирного", "rolls": [roll()]}, {"master_message": "Цель — Пётр"})
    assert step == {"action Атакую", "replaced жирного", "2/master_message target Пётр"}


def test_marks_follow_a_mended_typo_and_stay_with_words_that_were_edited_out():
    first = {"master_message": "Бью Клаву", "rolls": [roll()]}
    assert marks(first | {"master_message": "Ну, бью Клаву!", "versions": [first]}) == [{"action бью", "target Клаву"}]
    edited = first | {"master_message": "Бью Петра", "versions": [first]}
    assert marks(edited) == [{"1/None action Бью", "1/None target Клаву"}]


def test_a_story_and_the_same_again():
    story = {"text": "Бьорн кивнул Ульфу. [b]Рубит Клаву[/b]."}
    assert marks(story, options={"declared_in": "story"}) == [{"1/text action Рубит", "1/text target Клаву"}]
    last = [{"actor": "Бьорн", "action": "attack", "target": "Клава", "accepted": True}]
    assert marks({"master_message": "То же самое"}, last_round=last) == [{"action То же самое"}]


def test_each_of_several_steps_has_its_own_words():
    assert marks({"master_message": "Отхожу на 2 дистанции, потом бью Клаву мечом"}, ruleset="tactical") == [
        {"action Отхожу", "manner Отхожу", "manner 2", "manner дистанции"},
        {"action бью", "target Клаву", "manner мечом"},
    ]
    assert marks({"master_message": "Слежу за Клавой"}, ruleset="freeform") == [
        {"action Слежу за Клавой", "target Клавой"}
    ]


def test_where_the_words_stand_changes_nothing_that_is_played():
    (_, one), (_, other) = (played({"master_message": text, "rolls": [roll()]}) for text in ("Бью Клаву", " Бью Клаву"))
    assert (one.as_played() == other.as_played(), one.steps == other.steps) == (True, False)

from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from roundkeeper_resolver.records.rounds import RoundFile
from roundkeeper_resolver.resolve import resolve
from tests.resolver.tactical.arena import FIGHTERS, Played, play, post, rats, round_file

seeded = settings(derandomize=True, deadline=None, max_examples=60)
ACCUSATIVE = ["Лину", "Торвальда", "Орка", "Гоблина", "Тролля"]
ARSENAL = "меч 2d6; кинжал 2d4; автомат 3d6 очередь дальность 3; дробовик 3d6 залп 2 2d6; граната 4d6+1"
STEPS = [
    *("бью {}", "бью {} и {}", "бью {} с двух рук", "кинжалом бью {}", "стреляю из автомата в {}", "очередь в {} и {}"),
    *("залп в {} и {}", "бросаю гранату в {}", "подавляю {}", "хватаю {}", "обезоруживаю {}", "сбиваю {} с ног"),
    *("реакцией бью {}", "координирую {}", "прицеливаюсь", "смягчаю удар на 2 реакции", "рывок вперёд", "отступаю"),
    *("разбегаюсь", "прячусь за полное укрытие", "занимаю укрытие", "достаю автомат", "устраняю клин", "пью зелье"),
    *("бью {}, если упал — {}", "хожу последним", "передаю ход Орку", "отбрасываю гранату", "прячусь за бочку", "пас"),
]
names = st.sampled_from(ACCUSATIVE)
steps = st.builds(str.format, st.sampled_from(STEPS), names, names)
rolls = st.builds(
    lambda faces, sides, comment: {
        "dice": f"{len(faces)}d{sides}",
        "faces": [face % sides + 1 for face in faces],
        "comment": comment,
    },
    st.lists(st.integers(0, 59), min_size=1, max_size=4),
    st.sampled_from([10, 10, 6, 4]),
    st.sampled_from(["", "атака", "урон", "защита", "спас", "защита от Орка", "по Гоблину"]),
)
sheets = st.fixed_dictionaries(
    {"weapons": st.just(ARSENAL), "offhand": st.sampled_from([None, "кинжал"])},
    optional={
        "hp": st.integers(0, 12),
        "initiative": st.integers(0, 3),
        "actions": st.integers(0, 2),
        "reactions": st.integers(0, 3),
        "soak": st.integers(0, 3),
        "position": st.integers(0, 2),
        "cover": st.sampled_from(["half", "full"]),
        "hidden": st.booleans(),
        "dexterity": st.just(10),
        "jammed": st.just("автомат"),
    },
)


@st.composite
def rounds(draw):
    posts = [
        post(name, ". ".join(draw(st.lists(steps, max_size=4))), *draw(st.lists(rolls, max_size=4)))
        for name in draw(st.lists(st.sampled_from(list(FIGHTERS)), min_size=3, max_size=6))
    ]
    options = {"initiative": draw(st.sampled_from(["order", "popcorn"])), "npc_reaction_attack": "allow"}
    dice = draw(st.sampled_from(["forum", "roundkeeper"]))
    return round_file(*posts, options=options, dice=dice, **{name: draw(sheets) for name in FIGHTERS})


@seeded
@given(rounds())
def test_nobody_spends_more_than_their_budget_or_goes_twice(data):
    played = Played(data)
    trace = played.outcome.trace
    given_reactions = Counter(line.params["target"] for line in trace if line.code == "coordinate")
    for name, row in played.fighters.items():
        paid = [line.params for line in trace if line.code == "paid" and line.actor == name]
        assert sum(cost["actions"] for cost in paid) <= row["actions"]
        assert sum(cost["reactions"] for cost in paid) <= row["reactions"] + given_reactions[name]
        assert played.order.count(name) == 1 or (row["out"] and name not in played.order)
    assert all(lost > 0 for lost in played.lost.values())


@seeded
@given(rounds())
def test_the_same_input_gives_the_same_output_which_is_the_next_rounds_input(data):
    played = Played(data)
    assert resolve(RoundFile.parse(data)) == played.outcome
    assert played.next_round().lost == {}


@seeded
@given(rounds())
def test_no_hidden_fighter_is_named_in_public(data):
    played = Played(data)
    public = played.outcome.public.model_dump_json() + played.outcome.waiting.model_dump_json()
    assert [name for name, row in played.fighters.items() if row["hidden"] and name in public] == []


@settings(seeded, max_examples=20)
@given(rounds())
def test_every_first_fix_can_be_stored_and_is_not_stale(data):
    played = Played(data)
    for finding in played.outcome.findings[:4]:
        for fix in finding.fixes[:1]:
            assert "ruling_stale" not in dict(played.ruled(fix).findings)


@seeded
@given(
    st.sampled_from([("Лина", "Орк", "Орка"), ("Орк", "Лина", "Лину")]),
    st.sampled_from(["бью {}", "стреляю из автомата в {}", "целюсь и даю очередь в {}", "залп в {}", "граната в {}"]),
    st.text("abc", min_size=1, max_size=4),
    st.integers(0, 4),
    st.integers(0, 1),
)
def test_more_soak_or_better_cover_never_raises_damage(sides, turn, seed, soak, cover):
    attacker, target, accusative = sides

    def lost(soak, cover):
        sheet = {attacker: {"weapons": ARSENAL, "melee": 9, "ranged": 9}}
        sheet[target] = {"soak": soak, "cover": ("none", "half", "full")[cover]}
        played = play(post(attacker, turn.format(accusative)), seed=seed, dice="roundkeeper", **sheet)
        assert played.findings == []
        return played.lost.get(target, 0)

    assert lost(soak + 1, cover) <= lost(soak, cover) >= lost(soak, cover + 1)


def test_a_horde_on_one_order_is_resolved():
    data = round_file(post("Крысы", "1-100 на Лину, остальные на Торвальда"), more=rats(300), dice="roundkeeper")
    outcome = resolve(RoundFile.parse(data | {"options": {"initiative": "popcorn"}}))
    assert Counter(each.target for each in outcome.declarations) == {"Лина": 100, "Торвальд": 200}
    assert (outcome.finished, outcome.winner) == (True, "Банда")

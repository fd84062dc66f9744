"""Weapons whose kind is certain from their name."""

from typing import Literal

Kind = Literal["melee", "ranged"]

_MELEE = """
    меч нож кинжал топор секира молот булава дубина дубинка палица копье алебарда глефа сабля шпага рапира катана
    палаш ятаган тесак мачете кистень цеп моргенштерн кастет бита штык клевец коса серп стилет кортик шашка двуручник
    кувалда монтировка лом бензопила хлыст кнут нунчаки коготь когти клык клыки кулак кулаки клинок пика
    sword knife dagger axe hammer mace club spear halberd sabre saber rapier katana machete claws fangs fists blade
"""
_FIRED = """
    пистолет револьвер автомат винтовка карабин ружье дробовик обрез пулемет огнемет гранатомет ракетница базука пушка
    мушкет аркебуза пищаль бластер лук арбалет самострел праща снайперка
    pistol revolver rifle carbine shotgun gun smg flamethrower launcher musket blaster bow crossbow sling
"""
_THROWN = """
    граната бомба динамит дротик сюрикен метательный метательная метательное метательные grenade bomb throwing
"""
FIRED, THROWN = frozenset(_FIRED.split()), frozenset(_THROWN.split())
KINDS: dict[str, Kind] = {**dict.fromkeys(_MELEE.split(), "melee"), **dict.fromkeys(FIRED | THROWN, "ranged")}
GRENADES = frozenset({"граната", "grenade"})


def kind_by_name(words: list[str]) -> Kind | None:
    """«Метательный нож» is ranged. «Посох» and «меч-пистолет» could be either."""
    if any(word.startswith(("метательн", "throwing")) for word in words):
        return "ranged"
    kinds = {KINDS[word] for word in words if word in KINDS}
    return kinds.pop() if len(kinds) == 1 else None

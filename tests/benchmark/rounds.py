"""Made-up fights of any size, with posts as long as a keen player's."""

import random
from itertools import product

from roundkeeper_resolver.russian.names import inflect

_STARTS = ("Ар", "Бор", "Вел", "Гар", "Дор", "Зор", "Кел", "Мир", "Нор", "Рад")
_STARTS += ("Свет", "Тор", "Фар", "Хел", "Эль", "Яр", "Лют", "Пер", "Ост", "Ур")
_ENDS = ("вальд", "гаст", "дан", "зар", "мунд", "нольф", "рик", "слав", "тон", "фрид")
_ENDS += ("бранд", "волод", "грим", "дульф", "кель", "люб", "мар", "полк", "стейн", "хард")
_NAMES = ["".join(parts) for parts in product(_STARTS, _ENDS)]
_SCENES = ("Над мостом", "У старой башни", "За рекой", "В сыром овраге", "На склоне холма", "Между телегами")
_WEATHER = ("стелился туман", "кружили вороны", "гудел холодный ветер", "тянуло дымом", "звенела сталь")
_DEEDS = ("перехватил топор", "поправил ремень", "вытер лоб", "шагнул вперёд", "поднял щит", "огляделся")
_CRIES = ("За Север", "Ни шагу назад", "Ну, держитесь", "Славный денёк")
_THOUGHTS = ("вспоминая родной дом", "стараясь дышать ровно", "не сводя глаз с дороги", "бормоча молитву")


def roster(size):
    names = random.Random(0).sample(_NAMES, size)
    return [
        {"name": name, "side": ("Север", "Юг")[place % 2], "player": f"player{place}"}
        | {"coolness": 7 + place % 3, "weapon": place % 3, "armor": place % 2}
        for place, name in enumerate(names)
    ]


def roster_csv(fighters):
    rows = ("{name};{side};{player};{coolness}+;+{weapon};{armor}".format(**fighter) for fighter in fighters)
    return "\n".join(["Имя;Сторона;Игрок;Крутизна;Оружие;Броня", *rows])


def story(name, length, rng):
    """Paragraphs of some 450 characters, each with a line of speech in bold."""
    text = ""
    while len(text) < length:
        for _ in range(4):
            text += f"{rng.choice(_SCENES)} {rng.choice(_WEATHER)}. "
            text += f"{name} {rng.choice(_DEEDS)} и {rng.choice(_DEEDS)}, {rng.choice(_THOUGHTS)}. "
        text += f"[b]— {rng.choice(_CRIES)}![/b]\n"
    return text


def turns(fighters, length, seed=0):
    """Each fighter with their story, master message and die."""
    rng = random.Random(seed)
    for fighter in fighters:
        target = rng.choice([other["name"] for other in fighters if other["side"] != fighter["side"]])
        yield fighter, story(fighter["name"], length, rng), f"Атакую {inflect(target, 'acc')}", rng.randint(1, 9)


def round_file(size, length, seed):
    fighters = roster(size)
    posts = [
        {"id": str(place), "character": fighter["name"], "text": text, "master_message": message}
        | {"rolls": [{"dice": "1d10", "faces": [face]}]}
        for place, (fighter, text, message, face) in enumerate(turns(fighters, length, seed))
    ]
    return {"ruleset": "skirmish", "fighters": fighters, "posts": posts}

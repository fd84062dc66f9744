"""On a phone, a round of 24 with three things to settle goes from its page to the forum in six taps."""

import pytest
from playwright.sync_api import expect

from roundkeeper_resolver.russian.names import inflect
from tests.app.desk.browsing import PHONE
from tests.app.desk.visitor import TOKEN
from tests.benchmark.rounds import roster, roster_csv, turns

FIGHTERS = roster(24)
NORTH, SOUTH = ([one["name"] for one in FIGHTERS[first::2]] for first in (0, 1))
# What a fighter of the north posts in place of a sound turn, and the tap that settles it.
TROUBLES = {
    "target": ({"message": "Бью того, что слева"}, SOUTH[-1]),
    "leak": ({"ending": f"Мой удар снёс голову {inflect(SOUTH[0], 'dat')}, и он упал замертво."}, "Снять замечание"),
    "question": ({"message": f"Атакую {inflect(SOUTH[0], 'acc')}. Мастер, а мост выдержит телегу?"}, "Прочитано"),
    "either": ({"message": f"Бью {inflect(SOUTH[1], 'acc')} или {inflect(SOUTH[2], 'acc')}"}, SOUTH[2]),
    "no roll": ({"faces": []}, "провал"),
    "rage": ({"faces": [10]}, "отменить"),
    "ally": ({"message": f"Атакую {inflect(NORTH[-1], 'acc')}"}, "Снять замечание"),
    "roster": (None, "Принять правки"),
}


class Thumb:
    """It reaches only what is whole on the screen, and never scrolls."""

    def __init__(self, page):
        self.page, self.taps = page, 0

    def tap(self, control):
        expect(control).to_be_in_viewport(ratio=1)
        assert self.page.evaluate("[scrollY, document.documentElement.scrollWidth]") == [0, PHONE["width"]]
        box = control.bounding_box()
        with self.page.expect_navigation():
            self.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        self.taps += 1


def play(table, troubles):
    table.write_roster(roster_csv(FIGHTERS))
    troubled = {name: TROUBLES[trouble][0] or {} for name, trouble in zip(NORTH, troubles, strict=False)}
    for fighter, story, message, face in turns(FIGHTERS, 2000):
        own = troubled.get(fighter["name"], {})
        message = own.get("message", f"Атакую {inflect(SOUTH[0], 'acc')}" if own else message)
        table.post(fighter["name"], message, *own.get("faces", [face]), text=story + own.get("ending", ""))
    table.poll()
    if "roster" in troubles:
        table.write_roster(roster_csv([*FIGHTERS[:-1], FIGHTERS[-1] | {"armor": 2}]))
        table.poll()


@pytest.mark.parametrize(
    "troubles", [("target", "leak", "question"), ("target", "roster", "rage"), ("either", "no roll", "ally")], ids=str
)
def test_three_things_and_the_approval(table, page, address, troubles):
    play(table, troubles)
    page.set_viewport_size(PHONE)
    page.goto(f"{address}?token={TOKEN}")
    page.goto(f"{address}fights/bridge/")
    thumb = Thumb(page)
    for left, trouble in zip((3, 2, 1), troubles, strict=True):
        expect(page.locator(".queue h2")).to_have_text(f"Осталось разобрать: {left}")
        expect(page.locator(".queue")).to_be_in_viewport(ratio=1)
        thumb.tap(page.locator(".at-hand > .finding").get_by_role("button", name=TROUBLES[trouble][1]).first)
    thumb.tap(page.get_by_role("link", name="К черновику"))
    expect(page.locator("#text")).to_be_in_viewport(ratio=1)
    expect(page.locator("#preview")).to_be_in_viewport()
    thumb.tap(page.get_by_role("button", name="Утвердить и опубликовать"))
    expect(page.locator(".heading")).to_contain_text("Раунд 2")
    assert (len(table.summaries()), thumb.taps) == (1, 5)

"""Steps that the tests in a real browser share."""

from playwright.sync_api import expect

from tests.app.desk.visitor import TOKEN

PHONE = {"width": 390, "height": 800}


def click(page, label):
    page.get_by_role("button", name=label).or_(page.get_by_role("link", name=label, exact=True)).first.click()


def open_round(page, address):
    page.goto(f"{address}?token={TOKEN}")
    click(page, "bridge")
    click(page, "Опросить форум")
    expect(page.get_by_role("status")).to_have_text("Форум прочитан.")

"""The GM at the desk with no JavaScript: opens pages and submits their forms as a browser would."""

from dataclasses import dataclass
from io import BytesIO

from bs4 import BeautifulSoup
from werkzeug.datastructures import MultiDict

from roundkeeper.desk.app import create_app
from roundkeeper.desk.context import Desk
from roundkeeper.worker.schedule import Worker

TOKEN = "open-sesame-0123456789"
ROUND, DRAFT, ROSTER = "/fights/bridge/", "/fights/bridge/draft", "/fights/bridge/roster"
SETTINGS = "/fights/bridge/settings"


def desk_for(file, **settings):
    return Desk(Worker(file).config, TOKEN, **settings)


@dataclass
class Page:
    client: object
    status: int
    path: str
    html: BeautifulSoup

    @classmethod
    def of(cls, client, response):
        assert response.status_code != 500, response.text
        return cls(client, response.status_code, response.request.path, BeautifulSoup(response.text, "lxml"))

    def text(self, selector="main"):
        return " ".join(" ".join(tag.get_text() for tag in self.html.select(selector)).split())

    def steps(self, within="main"):
        """As the GM reads them, with each picker's chosen target."""
        told = []
        for step in self.html.select(f"{within} .step"):
            chosen = [option.get_text() for option in step.select("option[selected]")]
            told.append(" ".join(f"{step.select_one('.deed').get_text()} {', '.join(chosen)}".split()))
        return told

    def value(self, name, within="main"):
        return _value(self.html.select_one(f'{within} [name="{name}"]'))

    @property
    def alert(self):
        return self.text("[role=alert]")

    def follow(self, label):
        link = next(link for link in self.html.select("a") if link.get_text().strip() == label)
        return Page.of(self.client, self.client.get(link["href"]))

    def press(self, label, within="main", **typed):
        """A list fills the fields of that name from the top, or is all the boxes to tick, and bytes are a file."""
        buttons = [button for button in self.html.select(f"{within} button[name]") if label in button.get_text()]
        assert buttons, self.text()
        form = buttons[0].find_parent("form")
        data = MultiDict([(buttons[0]["name"], buttons[0]["value"])])
        sent = "input:not([type=checkbox], [type=radio], [type=file]), [checked], select, textarea[name]"
        for field in form.select(sent):
            data.add(field["name"], _value(field))
        for name, value in typed.items():
            assert form.select_one(f'[name="{name}"]'), name
            values = value if isinstance(value, list) else [value]
            values = [(BytesIO(one), "page.html") if isinstance(one, bytes) else one for one in values]
            is_ticked = form.select_one(f'[name="{name}"][type=checkbox]')
            data.setlist(name, values + ([] if is_ticked else data.getlist(name)[len(values) :]))
        for name in (area["name"] for area in form.select("textarea[name]")):
            data[name] = data[name].replace("\n", "\r\n")
        headers = {"Origin": "http://localhost"}
        return Page.of(self.client, self.client.post(form["action"], data=data, headers=headers, follow_redirects=True))


class Visitor:
    def __init__(self, desk):
        self.client = create_app(desk).test_client()
        self.client.get(f"/?token={TOKEN}")

    def open(self, path):
        return Page.of(self.client, self.client.get(path, follow_redirects=True))


def _value(field):
    if field.name == "select":
        return (field.select_one("[selected]") or field.option)["value"]
    return field.get_text() if field.name == "textarea" else field.get("value", "")

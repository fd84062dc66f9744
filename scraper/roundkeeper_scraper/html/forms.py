"""A served form, filled in as a browser would."""

import re
from urllib.parse import urlencode

from bs4 import Tag
from bs4.element import NavigableString

from roundkeeper_scraper.html.markup import tidy
from roundkeeper_scraper.html.selectors import selector

_CAPTCHA = (
    ".g-recaptcha, .h-captcha, .cf-turnstile, .smart-captcha, input[name*=captcha i], [data-xf-init*=captcha], "
    "input[name=confirm_code], input[name=qa_answer], input[name=imagestring], input[name^=humanverify]"
)
_BUTTONS = (
    "input[type=submit i], input[type=image i], button:not([type=button i], [type=reset i]), a[href*=__doPostBack]"
)
_REMEMBER = re.compile(r"(?i)remember|autologin|save_?pass|cookieuser")
_POST_BACK = re.compile(r"__doPostBack\('([^']*)'")


class Form:
    def __init__(self, tag: Tag) -> None:
        self._tag = tag
        self.action = str(tag.get("action", ""))
        self._fields = [field for control in tag.find_all(["input", "textarea", "select"]) for field in _sent(control)]

    @classmethod
    def around(cls, control: Tag | None) -> "Form | None":
        tag = control.find_parent("form") if control and control.get("name") else None
        return cls(tag) if tag else None

    @property
    def has_captcha(self) -> bool:
        return selector(_CAPTCHA).first(self._tag) is not None

    def fill(self, name: object, value: object) -> None:
        self._fields = [field for field in self._fields if field[0] != name] + [(str(name), str(value))]

    def choose(self, control: Tag, captions: tuple[str, ...]) -> bool:
        option = next((option for option in control.find_all("option") if tidy(option.get_text()) in captions), None)
        if option:
            self.fill(control.get("name"), _option_value(option))
        return option is not None

    def press(self, after: Tag, wanted: str = "") -> bool:
        """The button with this name or caption, or with none wanted, the first. It must come after `after`."""
        buttons = {id(button) for button in selector(_BUTTONS).outermost(self._tag)}
        for button in after.find_all_next(["input", "button", "a"]):
            names = (button.get("name"), button.get("value"), button.get("alt"), tidy(button.get_text()))
            if id(button) in buttons and (not wanted or wanted in names):
                self._add_button(button)
                return True
        return False

    def ask_to_be_remembered(self) -> None:
        for box in selector("input[type=checkbox i][name]").outermost(self._tag):
            if _REMEMBER.search(str(box["name"])):
                self.fill(box["name"], box.get("value", "on"))

    def encoded(self, encoding: str) -> bytes:
        fields = [(name, re.sub(r"\r?\n", "\r\n", value)) for name, value in self._fields]
        return urlencode(fields, encoding=encoding, errors="xmlcharrefreplace").encode()

    def _add_button(self, button: Tag) -> None:
        if post_back := _POST_BACK.search(str(button.get("href", ""))):
            self.fill("__EVENTTARGET", post_back[1])
        elif (name := button.get("name")) and button.get("type") == "image":
            self._fields += [(f"{name}.x", "1"), (f"{name}.y", "1")]
        elif name:
            self.fill(name, button.get("value", ""))


def control_for(page: Tag, kind: str, name_or_label: str) -> Tag | None:
    """A `textarea` or `select` by its name, or else the one that stands next after its label."""
    if named := page.find(kind, attrs={"name": name_or_label}):
        return named
    wanted = name_or_label.rstrip(":").casefold()
    for text in page.descendants:
        if isinstance(text, NavigableString) and tidy(text).rstrip(": *").casefold() == wanted:
            label = text.find_parent("label")
            target = label.get("for") if label else None
            return (page.find(kind, id=str(target)) if target else None) or text.find_next(kind)
    return None


def sign_in_form(page: Tag, login: str, password: str) -> Form | None:
    """The last form that has a password field with a text field before it: a page's own comes after its menu's."""
    for secret in reversed(list(selector("input[type=password i]").outermost(page))):
        name = secret.find_previous(_is_login_field)
        if (form := Form.around(secret)) and name and name.find_parent("form") is secret.find_parent("form"):
            form.fill(name["name"], login)
            form.fill(secret["name"], password)
            form.ask_to_be_remembered()
            if not form.press(secret, "Войти"):
                form.press(secret)
            return form
    return None


def _is_login_field(tag: Tag) -> bool:
    return tag.name == "input" and tag.has_attr("name") and str(tag.get("type", "text")).lower() in ("text", "email")


def _sent(control: Tag) -> list[tuple[str, str]]:
    name, kind = str(control.get("name", "")), str(control.get("type", "")).lower()
    if not name or control.has_attr("disabled") or kind in ("submit", "button", "image", "reset", "file"):
        return []
    if control.name == "select":
        options = control.find_all("option", selected=True) or control.find_all("option", limit=1)
        return [(name, _option_value(option)) for option in options]
    if kind in ("checkbox", "radio"):
        return [(name, str(control.get("value", "on")))] if control.has_attr("checked") else []
    text = control.get_text().removeprefix("\r").removeprefix("\n")
    return [(name, text if control.name == "textarea" else str(control.get("value", "")))]


def _option_value(option: Tag) -> str:
    return str(option.get("value", tidy(option.get_text())))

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
    "input[type=submit i], input[type=image i], button:not([type=button i], [type=reset i]), "
    "a[href*=PostBack], [onclick*=PostBack]"
)
_REMEMBER = re.compile(r"(?i)remember|autologin|save_?pass|cookieuser")
_POST_BACK = re.compile(r"""(?:__doPostBack|PostBackOptions)\(\s?['"]([^'"]*)""")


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

    def choose(self, control: Tag, caption: re.Pattern[str]) -> bool:
        options = control.find_all("option")
        option = next((option for option in options if caption.fullmatch(tidy(option.get_text()))), None)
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
        if post_back := _POST_BACK.search(f"{button.get('href')} {button.get('onclick')}"):
            self.fill("__EVENTTARGET", post_back[1])
        if (name := button.get("name")) and button.get("type") == "image":
            self._fields += [(f"{name}.x", "1"), (f"{name}.y", "1")]
        elif name:
            self.fill(name, button.get("value", ""))


def control_for(page: Tag, kind: str, name_or_label: str) -> Tag | None:
    """A control by its name, its own caption or its label: the one that the label points at, holds, or precedes."""
    if named := page.find(kind, attrs={"name": name_or_label}):
        return named
    wanted = _as_label(name_or_label)
    for node in page.descendants:
        if isinstance(node, NavigableString) and _as_label(node) == wanted:
            label = node.find_parent("label")
            target = page.find(kind, id=str(label["for"])) if label and label.get("for") else None
            return target or (label.find(kind) if label else None) or node.find_next(kind)
        if isinstance(node, Tag) and node.name == kind and wanted in _captions(node):
            return node
    return None


def _captions(control: Tag) -> list[str]:
    return [_as_label(str(control[key])) for key in ("placeholder", "aria-label", "title") if control.has_attr(key)]


def _as_label(text: str) -> str:
    return tidy(text).rstrip(": *").casefold()


def sign_in_form(page: Tag, login: str, password: str) -> Form | None:
    """The last form that has a password field and a field for the login: a page's own comes after its menu's."""
    for secret in reversed(list(selector("input[type=password i]").outermost(page))):
        if (form := Form.around(secret)) and (name := _login_field(secret)):
            form.fill(name["name"], login)
            form.fill(secret["name"], password)
            form.ask_to_be_remembered()
            if not form.press(secret, "Войти"):
                form.press(secret)
            return form
    return None


def _login_field(secret: Tag) -> Tag | None:
    form = secret.find_parent("form")
    fields = (control_for(form, "input", "Логин") if form else None, secret.find_previous(_is_login_field))
    return next((tag for tag in fields if tag and _is_login_field(tag) and tag.find_parent("form") is form), None)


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

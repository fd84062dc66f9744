"""The addresses at which the GM is notified: added from plain fields, listed with no secret, tested and removed."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from roundkeeper.config.settings import Config
from roundkeeper.setup.changing import change_config, stamp_of
from roundkeeper.sync.addresses import Address
from roundkeeper.sync.notifying import Notifier
from roundkeeper_resolver.records.problems import BadInputError, ProblemError
from roundkeeper_templates.phrases import phrase

_MAILBOX = re.compile(r"[^\s@,;<>]+@([\w-]+(?:\.[\w-]+)+)")
_SERVER = re.compile(r"([\w.-]+)(?::([0-9]{1,5}))?")
_KINDS = {"tgram": "telegram", "mailto": "email", "discord": "discord", "json": "web", "xml": "web", "form": "web"}
# The others' server is their domain with «smtp.» before it.
_MAIL_SERVERS = {
    **dict.fromkeys(("ya.ru", "yandex.com", "yandex.by", "yandex.kz"), "smtp.yandex.ru"),
    **dict.fromkeys(("bk.ru", "inbox.ru", "list.ru", "internet.ru"), "smtp.mail.ru"),
    **dict.fromkeys(("outlook.com", "hotmail.com"), "smtp-mail.outlook.com:587"),
    **dict.fromkeys(("icloud.com", "me.com"), "smtp.mail.me.com:587"),
    "yahoo.com": "smtp.mail.yahoo.com",
}
_SSL_PORT = 465


@dataclass(frozen=True)
class Listed:
    id: str
    number: int
    kind: str  # "telegram", "email", "discord", "web", "other" or "unusable"
    name: str  # the service's, where it is "other"
    recipient: str  # a chat, a mailbox or a host
    is_in_variable: bool


def listed(config: Config) -> list[Listed]:
    return [
        _described(address, entry) for address, entry in zip(Notifier(config).addresses, config.notify, strict=True)
    ]


def telegram(token: str, chat: str) -> str:
    if not (found := re.fullmatch(r"(?:bot)?([0-9]+:[\w-]+)", token, re.ASCII)):
        raise BadInputError("notify.bad_token")
    if not re.fullmatch(r"-?[0-9]{1,20}|@\w{4,40}", chat, re.ASCII):
        raise BadInputError("notify.bad_chat")
    return f"tgram://{found[1]}/{chat}/"


def email(sender: str, password: str, recipient: str, server: str, *, is_encrypted: bool = True) -> str:
    """With no recipient it writes to itself, and with no server it takes the mailbox's usual one."""
    if not (box := _MAILBOX.fullmatch(sender)) or (recipient and not _MAILBOX.fullmatch(recipient)):
        raise BadInputError("notify.bad_mailbox", value=(recipient if box else sender)[:60])
    if not password and not server:
        raise BadInputError("notify.no_password")
    domain = box[1].lower()
    found = _SERVER.fullmatch(server or _MAIL_SERVERS.get(domain, f"smtp.{domain}"))
    if not found or not 0 < (port := int(found[2] or (_SSL_PORT if is_encrypted else 25))) < 2**16:
        raise BadInputError("notify.bad_server", value=server[:60])
    mode = "insecure" if not is_encrypted else "ssl" if port == _SSL_PORT else "starttls"
    query = {"smtp": found[1], "from": sender, "to": recipient or sender, "mode": mode, "format": "text"}
    # Apprise unquotes a password twice.
    query |= {"user": sender, "pass": quote(password)} if password else {}
    return f"mailto{'s' * is_encrypted}://{found[1]}:{port}?{urlencode(query, quote_via=quote)}"


def add_address(config: Config, url: str) -> None:
    if (
        not url
        or len(url.split()) > 1
        or _described(Address(config.model_copy(update={"notify": [url]}), 0), url).kind == "unusable"
    ):
        raise BadInputError("notify.unknown")
    if url in config.notify:
        raise BadInputError("notify.listed")
    _keep_private(config.file)
    _save(config, [*config.notify, url])


def remove_address(config: Config, address_id: str) -> None:
    ids = [address.destination for address in Notifier(config).addresses]
    if address_id not in ids:
        raise ProblemError("notify.gone")
    _save(config, [entry for entry, one in zip(config.notify, ids, strict=True) if one != address_id])


def send_test(config: Config) -> list[tuple[Listed, bool]]:
    """To all at once, so that one which is down delays no other. True for each that took it."""
    text = phrase(config.language, "notice.test")
    with ThreadPoolExecutor() as pool:
        results = pool.map(lambda address: address.send("roundkeeper", text), Notifier(config).addresses)
        return list(zip(listed(config), results, strict=True))


def _save(config: Config, entries: list[str]) -> None:
    change_config(config.file, {("notify",): entries}, seen=stamp_of(config, [("notify",)]))


def _keep_private(file: Path) -> None:
    with suppress(OSError):
        file.chmod(file.stat().st_mode & 0o700)


def _described(address: Address, entry: str) -> Listed:
    kind, name, recipient = "unusable", "", ""
    with suppress(BadInputError):
        service: Any = address.service()[0]
        scheme = service.url(privacy=True).partition(":")[0]
        kind, name = _KINDS.get(scheme, _KINDS.get(scheme.removesuffix("s"), "other")), str(service.service_name)
        if kind == "web":
            recipient = service.host
        elif kind in ("telegram", "email"):
            # Elsewhere a host or a target may be the very secret.
            recipient = ", ".join(str(target[kind == "email"]) for target in getattr(service, "targets", ()))
    return Listed(address.destination, address.number, kind, name, recipient, entry.startswith("env:"))

"""URLs: which site they belong to, and how to show them without a session in them."""

import re
from urllib.parse import urljoin, urlsplit

from roundkeeper_resolver.records.problems import BadInputError

_SESSION_ID = re.compile(r"(?i)(?<=[?&;])(?:sid|s|phpsessid|sessionid|session_id)=[\w:%-]{16,}&?|/\(S\(\w+\)\)")
_DEFAULT_PORTS = {"http": 80, "https": 443}


def origin(url: str) -> str:
    """The scheme, host and port in one spelling. Empty for what is no web address."""
    try:
        parts = urlsplit(url.strip())
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        return ""
    if parts.scheme not in _DEFAULT_PORTS or not host or "\\" in parts.netloc:
        return ""
    host = f"[{host}]" if ":" in host else host
    return f"{parts.scheme}://{host}" + (f":{port}" if port not in (None, _DEFAULT_PORTS[parts.scheme]) else "")


def host(url: str) -> str:
    return origin(url).partition("://")[2]


def same_site(one: str, other: str) -> bool:
    """Whether a GM would call them one site: a mirror such as `www.` or `ru.` counts. Nothing is sent on this basis."""
    first, second = host(one), host(other)
    return first == second or first.endswith(f".{second}") or second.endswith(f".{first}")


def check_site(address: str, base: str) -> None:
    if origin(address) and origin(base) and not same_site(address, base):
        raise BadInputError("forum.foreign_address", address=shown(address), host=host(base))


def joined(base: str, link: str) -> str:
    try:
        return urljoin(base, link.strip())
    except ValueError:
        return ""


def without_session(url: str) -> str:
    return _SESSION_ID.sub("", url).replace("&#", "#").replace("?#", "#").rstrip("?&")


def without_credentials(url: str) -> str:
    return re.sub(r"(?i)^(https?://)[^/?#]*@", r"\1", without_session(url))


def shown(url: str) -> str:
    """For a message: a query or a user name in a URL can hold a secret."""
    return origin(url) + urlsplit(without_session(url)).path if origin(url) else ""

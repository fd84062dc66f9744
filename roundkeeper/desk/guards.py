"""Lets in only the GM's own browser, and only on the desk's own pages."""

import hmac
from datetime import timedelta
from urllib.parse import urlsplit

from flask import redirect, request, url_for
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from roundkeeper.desk.context import config, desk

LOCAL_HOSTS = ("127.0.0.1", "localhost")
_REMEMBERED_FOR = timedelta(days=365)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    # With no-referrer, a browser would send `Origin: null` with the desk's own forms.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class RefusedError(HTTPException):
    """`reason` is a phrase's key."""

    def __init__(self, code: int, reason: str) -> None:
        super().__init__()
        self.code = code
        self.reason = reason


def derived(token: str, purpose: str) -> str:
    return hmac.new(token.encode(errors="replace"), purpose.encode(), "sha256").hexdigest()


def cookie_name(token: str) -> str:
    """A host's cookies are shared by all its ports, so two desks need two names."""
    return f"roundkeeper-{derived(token, 'name')[:8]}"


def csrf_token() -> str:
    return derived(desk().token, "csrf")


def admit() -> Response | None:
    """Runs before every route, the static files' too."""
    token = desk().token
    if _host_of(request.headers.get("Host", "")) not in (*LOCAL_HOSTS, *_listed_hosts()):
        raise RefusedError(400, "desk.foreign_host")
    if request.method == "GET" and _same(request.args.get("token", ""), token):
        return _signed_in(token)
    if not _same(request.cookies.get(cookie_name(token), ""), derived(token, "cookie")):
        raise RefusedError(403, "desk.no_token")
    if request.method not in ("GET", "HEAD") and not (_is_own_origin() and _has_csrf_token()):
        raise RefusedError(403, "desk.foreign_form")
    return None


def harden(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _signed_in(token: str) -> Response:
    response = redirect(url_for("home.fights"), 303)
    # A Strict cookie would be withheld after a link from another app, redirects included.
    response.set_cookie(
        cookie_name(token),
        derived(token, "cookie"),
        max_age=_REMEMBERED_FOR,
        httponly=True,
        samesite="Lax",
        secure=request.is_secure,
    )
    return response


def _is_own_origin() -> bool:
    """Browsers name the origin of every form. Any other client has only the CSRF token to show."""
    if (origin := request.headers.get("Origin")) is None:
        return True
    scheme, _, address = origin.lower().partition("://")
    host = request.headers.get("Host", "").lower()
    # A proxy may pass a request on under the desk's local name.
    is_proxied = _host_of(host) in LOCAL_HOSTS and _host_of(address) in _listed_hosts() - {*LOCAL_HOSTS}
    return scheme in ("http", "https") and (address == host or is_proxied)


def _has_csrf_token() -> bool:
    return _same(request.form.get("csrf", ""), csrf_token())


def _listed_hosts() -> set[str]:
    return {host for address in config().desk.hosts if (host := _host_of(address.rpartition("://")[2]))}


def _host_of(address: str) -> str | None:
    try:
        return None if "@" in address else urlsplit(f"//{address}").hostname
    except ValueError:
        return None


def _same(given: str, right: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), right.encode(errors="replace"))

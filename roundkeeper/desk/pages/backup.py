"""Downloading a backup, and restoring one in two steps: what it would replace, and then the deed."""

import shutil
from dataclasses import dataclass, field
from tempfile import TemporaryFile
from threading import Lock
from typing import IO, Any

from flask import Blueprint, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from roundkeeper.desk.context import config, reread_config
from roundkeeper.desk.forms import attempt, given, not_done, status
from roundkeeper.desk.held import held, hold
from roundkeeper.setup.backup.comparing import Comparison
from roundkeeper.setup.backup.layout import LARGEST_BACKUP
from roundkeeper.setup.backup.making import backup_name, make_backup
from roundkeeper.setup.backup.reading import open_backup
from roundkeeper.setup.backup.restoring import foresee, replaced_states, restore
from roundkeeper_resolver.records.problems import BadInputError

pages = Blueprint("backup", __name__, url_prefix="/backup")
# The zip, and the form around it.
LARGEST_UPLOAD = LARGEST_BACKUP + 2**20


@dataclass
class Uploaded:
    file: IO[bytes]  # it has no name, and is gone once nothing holds it
    comparison: Comparison
    is_restored: bool = False
    lock: Lock = field(default_factory=Lock)

    def __del__(self) -> None:
        self.file.close()


@pages.url_value_preprocessor
def _allow_a_backup(_endpoint: str | None, _values: dict[str, Any] | None) -> None:
    """It runs before the guards, which read the form."""
    request.max_content_length = LARGEST_UPLOAD


@pages.route("", methods=["GET", "POST"])
def choose() -> ResponseReturnValue:
    if request.method == "POST" and (response := attempt(_look)):
        return response
    return render_template("backup.html", is_set_up=config().file.exists(), earlier=replaced_states(config())), status()


@pages.get("/download")
def download() -> ResponseReturnValue:
    if not config().file.exists():
        return redirect(url_for("backup.choose"))
    file = TemporaryFile()  # noqa: SIM115  # the response closes it
    make_backup(config().file, file)
    file.seek(0)
    return send_file(file, "application/zip", as_attachment=True, download_name=backup_name(config()))


@pages.route("/<key>", methods=["GET", "POST"])
def confirm(key: str) -> ResponseReturnValue:
    if (uploaded := held(key, Uploaded)) is None:
        not_done("backup.forgotten")
        return redirect(url_for("backup.choose"), 303)
    with uploaded.lock:
        if request.method == "POST" and (response := attempt(lambda: _restore(uploaded))):
            return response
    return render_template("restore.html", it=uploaded.comparison, is_restored=uploaded.is_restored), status()


def _look() -> str:
    earlier = {path.parent.name: path for path in replaced_states(config()).values()}.get(given("earlier"))
    if earlier is None and not request.files.get("backup"):
        raise BadInputError("backup.no_file")
    file = earlier.open("rb") if earlier else TemporaryFile()  # noqa: SIM115  # `Uploaded` closes it
    try:
        if earlier is None:
            shutil.copyfileobj(request.files["backup"].stream, file)
        with open_backup(file) as backup:
            return url_for("backup.confirm", key=hold(Uploaded(file, foresee(backup, config()))))
    except BaseException:
        file.close()
        raise


def _restore(uploaded: Uploaded) -> None:
    """A second press does nothing."""
    if uploaded.is_restored:
        return
    with open_backup(uploaded.file) as backup:
        uploaded.comparison = foresee(backup, config())
        restore(backup, config(), given("stamp"))
    uploaded.is_restored = True
    reread_config()

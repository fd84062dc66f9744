"""`run`: the scheduled worker, until it is told to stop."""

import logging
import signal
from pathlib import Path
from threading import Event

from roundkeeper.worker.schedule import Worker, log
from roundkeeper_resolver.bbcode import without_controls
from roundkeeper_templates.phrases import phrase

HEARTBEAT_SECONDS = 1


class _PlainFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return without_controls(super().format(record))


def serve(config_file: Path) -> None:
    stop = _stop_signal()
    _log_to_stderr()
    worker = Worker(config_file)
    worker.start()
    config = worker.config()
    log.info(phrase(config.language, "run.started", schedule=config.schedule, count=len(config.fights)))
    try:
        while not stop.wait(HEARTBEAT_SECONDS):
            worker.keep_time()
    finally:
        worker.stop()


def _stop_signal() -> Event:
    stop = Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    return stop


def _log_to_stderr() -> None:
    """Only our own lines: a library's may quote a URL with a token."""
    handler = logging.StreamHandler()
    handler.setFormatter(_PlainFormatter("%(asctime)s %(message)s", "%d.%m.%Y %H:%M:%S"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    logging.getLogger().addHandler(logging.NullHandler())

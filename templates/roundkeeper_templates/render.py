"""Outcomes to words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

from roundkeeper_resolver.bbcode import without_controls
from roundkeeper_resolver.records.outcomes import Finding, Outcome, PublicView, TraceLine, WaitingView
from roundkeeper_resolver.records.rounds import Declaration
from roundkeeper_resolver.records.rulings import Ruling
from roundkeeper_templates.library import Library
from roundkeeper_templates.phrases import catalogue, phrase


@dataclass(frozen=True)
class Frame:
    """What a public post says of the fight around its round."""

    time_allowed: timedelta | None = None  # for the next round; of a call, what is left of this one
    deadline: str | None = None  # of a call: when the round's time is up
    correction: bool = False
    commitment: str | None = None  # the hash of the fight's secret, when the product rolls the dice
    secret: str | None = None  # and the secret itself, once the fight is over
    # A fight that goes on after a summary gave its secret has a new one.
    next_commitment: str | None = None  # the hash of the one that begins with the next round
    secret_since: int | None = None  # the first round of this round's, if it is not the fight's first
    earlier_secrets: Sequence[tuple[int, str]] = ()  # each with its first round, once the fight is over


_NO_FRAME = Frame()


class Voice:
    """Public posts are BBCode, made from a view alone. All else is plain text, which whoever shows it escapes."""

    def __init__(
        self, language: str, folder: str, overrides: Path | None = None, labels: Mapping[str, str] | None = None
    ) -> None:
        """`folder` holds the ruleset's built-in templates, and `labels` are its own words."""
        self._language, self._labels = language, dict(labels or {})
        self._library = Library(language, folder, overrides, self._labels)
        self._last: tuple[Outcome, dict[str, Any]] | None = None

    def summary(self, view: PublicView, frame: Frame = _NO_FRAME) -> str:
        return self._library.render("summary.j2", _shown(view) | self._framed(frame))

    def reminder(self, view: WaitingView, deadline: str | None, mending: Sequence[str] = ()) -> str:
        """`mending` are those of the view who have posted."""
        return self._library.render("reminder.j2", _reminded(view, deadline, mending))

    def call(self, view: WaitingView, frame: Frame = _NO_FRAME) -> str:
        return self._library.render("call.j2", _shown(view) | self._framed(frame) | {"deadline": frame.deadline})

    def report(self, outcome: Outcome) -> str:
        return self._library.render("report.j2", self._reported(outcome))

    def finding(self, finding: Finding, outcome: Outcome) -> str:
        return self._say(f"finding.{finding.code}", outcome, _finding_params(finding))

    def note(self, finding: Finding, outcome: Outcome) -> str:
        """What the GM can send to the player, or "" if the finding is not the player's to mend."""
        if f"note.{finding.code}" not in catalogue(self._language) or finding.params.get("of_the_hidden"):
            return ""
        text = self._say(f"note.{finding.code}", outcome, _finding_params(finding))
        if not text or not self._library.overridden("note.j2"):
            return text
        return self._library.render("note.j2", _noted(finding.code, finding.actor, finding.evidence, text))

    def trace(self, line: TraceLine, outcome: Outcome) -> str:
        return self._say(f"trace.{line.code}", outcome, {"actor": line.actor, **line.params})

    def ruling(self, ruling: Ruling) -> str:
        said = phrase(self._language, f"ruling.{ruling.kind}", labels=self._labels, **ruling.as_json())
        if ruling.replaces:
            said = phrase(self._language, "voice.replacing", ruling=said, replaced=ruling.replaces)
        return without_controls(said)

    def words(self, key: str, /, **params: Any) -> str:
        """Any phrase, in the ruleset's own words."""
        return without_controls(phrase(self._language, key, labels=self._labels, **params))

    def declaration(self, declaration: Declaration, outcome: Outcome) -> str:
        return self._say("voice.declaration", outcome, declaration.as_json())

    def check(self) -> None:
        """Raises BadInputError for a broken override."""
        public, waiting = PublicView(round=1), WaitingView(round=1)
        outcome = Outcome(
            declarations=[],
            findings=[],
            fighters=[],
            waiting_for=[],
            finished=False,
            winner=None,
            public=public,
            waiting=waiting,
        )
        self._library.check(
            {
                "summary.j2": _shown(public) | self._framed(_NO_FRAME),
                "reminder.j2": _reminded(waiting, None, ()),
                "call.j2": _shown(waiting) | self._framed(_NO_FRAME),
                "report.j2": self._reported(outcome),
                "note.j2": _noted("missing_roll", "", "", ""),
            }
        )

    def _say(self, key: str, outcome: Outcome, params: dict[str, Any]) -> str:
        known = {"name_forms": self._name_forms(outcome), "labels": self._labels}
        return without_controls(phrase(self._language, key, **params | known)).strip()

    def _name_forms(self, outcome: Outcome) -> dict[str, Any]:
        """Kept for the last outcome, since a report asks once for every line."""
        last = self._last
        if last is None or last[0] is not outcome:
            forms = {row["name"]: {"gender": row["gender"], "forms": row["forms"]} for row in outcome.fighters}
            self._last = last = outcome, forms
        return last[1]

    def _framed(self, frame: Frame) -> dict[str, Any]:
        return {
            "time_allowed": self._duration(frame.time_allowed) if frame.time_allowed else None,
            "correction": frame.correction,
            "commitment": frame.commitment,
            "secret": frame.secret,
            "next_commitment": frame.next_commitment,
            "secret_since": frame.secret_since,
            "earlier_secrets": [{"since": since, "secret": secret} for since, secret in frame.earlier_secrets],
        }

    def _duration(self, time: timedelta) -> str:
        """Up to three days in hours, as GMs set it."""
        hours, minutes = divmod(max(round(time.total_seconds() / 60), 1), 60)
        days, hours = divmod(hours, 24) if hours > 72 else (0, hours)
        return " ".join(phrase(self._language, "voice.duration", days=days, hours=hours, minutes=minutes).split())

    def _reported(self, outcome: Outcome) -> dict[str, Any]:
        return {
            "round": outcome.public.round,
            "name_forms": self._name_forms(outcome),
            "declarations": [self.declaration(each, outcome) for each in outcome.declarations],
            "findings": [
                each.model_dump(mode="json", include={"id", "code", "severity", "actor", "post", "evidence"})
                | {
                    "message": self.finding(each, outcome),
                    "note": self.note(each, outcome),
                    "fixes": [self.ruling(fix) for fix in each.fixes],
                }
                for each in outcome.findings
            ],
            "waiting_for": outcome.waiting_for,
            "says_more": outcome.says_more,
            "trace": [
                {"rule": each.rule, "post": each.post, "text": self.trace(each, outcome)} for each in outcome.trace
            ],
            "finished": outcome.finished,
            "winner": outcome.winner,
        }


def _shown(view: PublicView | WaitingView) -> dict[str, Any]:
    variables = view.as_json()
    variables["name_forms"] = variables.pop("names")
    return variables


def _reminded(view: WaitingView, deadline: str | None, mending: Sequence[str]) -> dict[str, Any]:
    silent = [name for name in view.awaited if name not in mending]
    return _shown(view) | {"deadline": deadline, "silent": silent, "mending": list(mending)}


def _finding_params(finding: Finding) -> dict[str, Any]:
    return finding.model_dump(include={"actor", "post", "evidence", "confidence"}) | finding.params


def _noted(code: str, actor: str | None, evidence: str, text: str) -> dict[str, Any]:
    return {"code": code, "actor": actor, "evidence": evidence, "text": text}

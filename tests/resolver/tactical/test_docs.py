from pathlib import Path

from roundkeeper_resolver.rulesets.registry import RULESETS
from roundkeeper_resolver.rulesets.tactical.findings import SEVERITIES
from roundkeeper_templates.phrases import catalogue

PAGE = (Path(__file__).parents[3] / "docs" / "tactical.md").read_text(encoding="utf-8")


def test_every_field_option_action_and_finding_is_documented():
    rules = RULESETS["tactical"]
    names = [*rules.columns, *rules.options.model_fields, *rules.actions, *SEVERITIES]
    assert [name for name in names if f"`{name}`" not in PAGE and f"`{name} = " not in PAGE] == []


def test_every_finding_is_worded():
    assert {f"{section}.{code}" for code in SEVERITIES for section in ("kind", "finding")} <= catalogue("ru").keys()

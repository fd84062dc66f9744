"""Time zones as a GM picks one: by a city, and by the time there now."""

from zoneinfo import ZoneInfo

from roundkeeper import clock
from roundkeeper.desk.context import language, words
from roundkeeper_templates.phrases import catalogue


def zone_choices(present: str | None) -> list[tuple[str, str]]:
    """From west to east. The present one is among them, whatever it is."""
    named = [key.removeprefix("zone.") for key in catalogue(language()) if key.startswith("zone.")]
    moment = clock.now()
    times = {name: moment.astimezone(ZoneInfo(name)) for name in (*named, *filter(None, [present]))}
    return [
        (name, words("settings.zone", city=words(f"zone.{name}") if name in named else "", time=f"{now:%H:%M}"))
        for name, now in sorted(times.items(), key=lambda one: one[1].replace(tzinfo=None))
    ]

"""Delivers a fight's notices to the GM, each once to each address."""

from collections.abc import Iterator, Sequence

from roundkeeper import clock
from roundkeeper.config.settings import Config
from roundkeeper.fights.fight import Fight
from roundkeeper.store.health import Delivery
from roundkeeper.store.locks import exclusive_if_possible
from roundkeeper.sync.addresses import Address
from roundkeeper.sync.notices import Notice
from roundkeeper_resolver.records.problems import BadInputError, ProblemError
from roundkeeper_templates.phrases import phrase

FAILURES_BEFORE_TELLING = 3


class Notifier:
    """It serves one pass, in which an address that is down is tried once."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.addresses = [Address(config, place) for place in range(len(config.notify))]

    def tell(self, fight: Fight, of_round: Sequence[Notice] = ()) -> None:
        """One message to each address with all that it has not had. What is not delivered stays due.

        The caller does not hold the fight's lock, so that a slow service holds up nothing that the GM does.
        """
        notices = [*_of_health(fight), *of_round] if self.addresses and not fight.is_suspended() else []
        for address in self.addresses:
            if address.problem is None and _due(fight, notices, address):
                lock = f"notify {address.destination} {fight.name}"
                with exclusive_if_possible(self.config.path(self.config.database), lock):
                    # Another process may have told it meanwhile.
                    self._deliver(fight, _due(fight, notices, address), address)

    def check(self, *, send_test: bool) -> None:
        """The test goes to every address, whichever of them fail."""
        for address in self.addresses:
            if send_test:
                address.send("roundkeeper", phrase(self.config.language, "notice.test"))
            else:
                address.service()
        if problem := undelivered(self.addresses):
            raise problem

    def _deliver(self, fight: Fight, due: Sequence[Notice], address: Address) -> None:
        if due and address.send(fight.title, "\n".join(map(self._worded, due))):
            with fight.transaction():
                for event in {notice.event for notice in due}:
                    told = Delivery(
                        fight=fight.name, event=event, destination=address.destination, delivered=clock.now()
                    )
                    told.save(fight.db)

    def _worded(self, notice: Notice) -> str:
        language = self.config.language
        kind = phrase(language, f"kind.{notice.kind}") if notice.kind else ""
        return phrase(
            language, f"notice.{notice.code}", round=notice.round, names=notice.names, kind=kind, when=notice.when
        )


def undelivered(addresses: Sequence[Address]) -> ProblemError | None:
    """One problem for those of them that failed."""
    failed = [address for address in addresses if address.problem]
    misspelt = next((one.problem for one in failed if isinstance(one.problem, BadInputError)), None)
    return misspelt or (ProblemError("notice.undelivered", places=[one.number for one in failed]) if failed else None)


def _due(fight: Fight, notices: Sequence[Notice], address: Address) -> list[Notice]:
    def was_told(event: str) -> bool:
        return Delivery.exists(fight.db, fight.name, event, address.destination)

    return [one for one in notices if (not one.after or was_told(one.after)) and not was_told(one.event)]


def _of_health(fight: Fight) -> Iterator[Notice]:
    health = fight.health()
    outage = f"failing since {health.failing_since}"
    if health.failures >= FAILURES_BEFORE_TELLING and health.failing_since:
        yield Notice(outage, "failing", when=fight.config.shown(health.failing_since))
    elif health.failing_since and not health.failures:
        yield Notice(f"recovered from {outage}", "recovered", after=outage)

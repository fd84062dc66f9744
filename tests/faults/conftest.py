from tests.app.conftest import _environment, clock, fault, table

__all__ = ["_environment", "clock", "fault", "table"]

import os

import pytest

pytestmark = pytest.mark.skipif(not hasattr(os, "waitid"), reason="it forks and kills processes")


@pytest.mark.parametrize("seed", range(8))
def test_a_whole_fight_keeps_the_promises_under_faults(seed, tmp_path):
    from tests.faults.game import play

    assert play(seed, tmp_path)["rounds"]


def test_reminders_go_once_each_and_by_day_under_faults(tmp_path):
    from tests.faults.game import play

    assert play(15, tmp_path, reminds=True)["reminders"]

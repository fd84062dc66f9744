"""The GM's machine: it runs commands, alone or at once, kills some, and loses track of the time."""

import os
import signal
import time

from tests.faults.forum import await_quiet
from tests.faults.processes import WORKER, Doom, Process

POLL = ("poll", "bridge")
_LAST_DOOM = {"statement": 120, "write": 22, "request": 6, "send": 1, "moment": 90}


class Machine:
    def __init__(self, table, forum, phone, rng, fired):
        self._table, self._forum, self._phone, self._rng, self._fired = table, forum, phone, rng, fired
        self.logs = []

    def run(self, command, *, calm=False):
        """Whether the command is known to have succeeded."""
        self._phone.calm = calm
        overlaps = not calm and self._rng.random() < (0.25 if command[0] == "approve" else 0.08)
        doom = None if calm or self._rng.random() < 0.72 else self._doom()
        if overlaps:
            statuses = self._in_processes([command, *self._rivals(command)], doom)
        elif doom:
            statuses = self._in_processes([command], doom)
        else:
            self._forum.plan(calm=calm)
            run = self._table.run(*command)
            self._take_log(run.status, run.err)
            statuses = [run.status]
        await_quiet(self._table.url)
        self._fired["commands"] += len(statuses)
        return statuses[0] == 0

    def upset_the_clock(self):
        clock = self._table.clock
        if self._rng.random() < 0.15:
            clock.set_wall_clock(self._rng.choice([-1, 1]) * self._rng.choice([400, 3600, 20 * 3600, 30 * 86400]))
            self._fired["clock jumps"] += 1
        if self._rng.random() < 0.08:
            clock.reboot()
            self._fired["reboot"] += 1

    def _doom(self):
        at = self._rng.choice([*_LAST_DOOM, "send"])
        return Doom(at, self._rng.randint(1, _LAST_DOOM[at]))

    def _rivals(self, command):
        if command[0] != "approve":
            self._fired["overlap with a poll"] += 1
            return [self._rng.choice([("poll",), WORKER])]
        self._fired["overlap of two approves"] += 1
        return [command, *self._rng.choice([[], [], [("poll",)], [WORKER], [("poll",), WORKER]])]

    def _in_processes(self, commands, doom):
        gate, opener = os.pipe()
        doomed = self._rng.randrange(len(commands))
        processes = [
            Process(self._table.file, command, self._table.folder / f"{n}.err", gate, doom if n == doomed else None)
            for n, command in enumerate(commands)
        ]
        self._forum.plan(calm=False, doom=doom, kill=processes[doomed].kill, lag=0.002 * (len(commands) > 1))
        os.write(opener, b"!" * len(commands))
        if doom and doom.at == "moment":
            time.sleep(doom.number / 1000)
            processes[doomed].kill()
        for process in processes:
            process.await_end()
        await_quiet(self._table.url)
        os.close(gate)
        os.close(opener)
        results = [process.result() for process in processes]
        for status, log in results:
            if doom and status == -signal.SIGKILL:
                self._fired[f"kill at a {doom.at}"] += 1
                status = 1
            self._take_log(status, log)
        return [status for status, _ in results]

    def _take_log(self, status, log):
        self.logs.append(log)
        assert status in (0, 1), f"exit status {status}: {log}"
        assert "Traceback" not in log and "ROUNDKEEPER_DEBUG" not in log, log
        assert "roundkeeper.db " not in log, f"the database was in the way: {log}"

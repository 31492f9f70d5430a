"""Times a command as a whole process."""

import multiprocessing
import os
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MOST_RUNS = 20


@dataclass(order=True)
class Run:
    cpu_s: float
    wall_s: float
    peak_mib: float  # never less than the launcher's own, which the child starts as
    status: int

    @property
    def timed_out(self) -> bool:
        return self.status == -signal.SIGKILL


@cache
def launcher() -> ProcessPoolExecutor:
    """A process that stays small. This one grows as it reads outputs, and a child's peak would start from there."""
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def run(command: Sequence[str], output: Path, limit_s: float, typed: str = "", cwd: Path = ROOT) -> Run:
    """Runs the command with `typed` as its input, and kills it after `limit_s`. Its messages go beside `output`."""
    return launcher().submit(run_here, command, output, limit_s, typed, cwd).result()


def run_here(command: Sequence[str], output: Path, limit_s: float, typed: str, cwd: Path) -> Run:
    with tempfile.TemporaryFile("w+") as stdin, output.open("w") as stdout, messages(output).open("w") as stderr:
        stdin.write(typed)
        stdin.seek(0)
        began = time.perf_counter()
        child = subprocess.Popen(command, cwd=cwd, stdin=stdin, stdout=stdout, stderr=stderr)
        timer = threading.Timer(limit_s, os.kill, [child.pid, signal.SIGKILL])
        timer.start()
        _, status, usage = os.wait4(child.pid, 0)
        wall_s = time.perf_counter() - began
        timer.cancel()
        child.returncode = os.waitstatus_to_exitcode(status)
        return Run(usage.ru_utime + usage.ru_stime, wall_s, usage.ru_maxrss / 1024, child.returncode)


def messages(output: Path) -> Path:
    return output.with_suffix(".stderr")


def fastest(once: Callable[[], Run], repeat_for_s: float) -> Run:
    """The best of as many runs as fit the time. A run that fails is the result."""
    runs = [once()]
    while runs[-1].status == 0 and len(runs) < MOST_RUNS and sum(r.wall_s for r in runs) < repeat_for_s:
        runs.append(once())
    return min(runs) if runs[-1].status == 0 else runs[-1]

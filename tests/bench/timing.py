"""Times commands in turns, so that a machine's drift touches all of them alike."""

import json
import shlex
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median

BUDGET_SECONDS = 10  # a command that would take longer in all runs only in some turns
QUICK_SECONDS = 0.02  # one that takes less runs many times in each turn


@dataclass(frozen=True)
class Measure:
    seconds: float
    peak_mib: float

    def __str__(self) -> str:
        time = f"{self.seconds:.2f} s" if self.seconds >= 1 else f"{self.seconds * 1e3:.3g} ms"
        return f"{time}, {self.peak_mib:.0f} MiB"


def command(*words: str | Path) -> str:
    return shlex.join(map(str, words))


def wall_seconds(line: str, runs: int) -> float:
    with tempfile.NamedTemporaryFile("r") as export:
        options = ["--shell=none", "--style=none", f"--runs={runs}", f"--export-json={export.name}"]
        result = subprocess.run(["hyperfine", *options, line], stderr=subprocess.PIPE, text=True)
        if result.returncode:
            raise SystemExit(f"{line}\n{result.stderr}")
        return float(json.loads(Path(export.name).read_text())["results"][0]["median"])


def first_run(line: str) -> Measure:
    """It also gives the peak resident size."""
    with tempfile.NamedTemporaryFile("r") as peak_kib:
        seconds = wall_seconds(f"{command('time', '-f', '%M', '-o', peak_kib.name)} {line}", 1)
        return Measure(seconds, int(peak_kib.read()) / 1024)


def turns_of(first: Measure, turns: int) -> set[int]:
    """Those in which a command runs, spread evenly."""
    count = max(1, min(turns, int(BUDGET_SECONDS / first.seconds)))
    return {(2 * run + 1) * turns // (2 * count) for run in range(count)}


def measure(lines: list[str], turns: int) -> list[Measure]:
    """The median wall time of each command, whose output is thrown away."""
    firsts = [first_run(line) for line in lines]
    times = [[first.seconds] for first in firsts]
    for turn in range(turns):
        for line, first, seconds in zip(lines, firsts, times, strict=True):
            if turn in turns_of(first, turns):
                seconds.append(wall_seconds(line, 20 if first.seconds < QUICK_SECONDS else 1))
    return [
        Measure(median(seconds), first.peak_mib)
        for first, seconds in zip(firsts, times, strict=True)
    ]

"""Times jfrframes beside other readers of the same recordings, and prints a table for each."""

import argparse
import json
import shlex
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Contender:
    name: str
    command: str  # may name {program}, {jdk}, {recording} and its peer
    slow: bool = False  # then it runs only once
    peer: str = ""  # it is skipped unless this option gives a path


FLOOR = Contender("cat", "cat {recording}")
OURS = Contender("jfrframes", "{program} {recording}")
CONTENDERS = [
    FLOOR,
    OURS,
    Contender("jfrframes --jobs 1", "{program} --jobs 1 {recording}"),
    Contender("jfrframes --json", "{program} --json {recording}"),
    Contender("jfr view hot-methods", "{jdk}/bin/jfr view hot-methods {recording}", slow=True),
    Contender("jfrframes -f collapsed", "{program} -f collapsed {recording}"),
    Contender(
        "jfrconv -o collapsed", "{jfrconv} -o collapsed {recording} /dev/null", peer="jfrconv"
    ),
    Contender("grafana/jfr-parser", "{jfr_parser} {recording} /dev/null", peer="jfr_parser"),
]


@dataclass(frozen=True)
class Measure:
    seconds: float
    peak_mib: float


def measure(command: str, runs: int) -> Measure:
    """The median wall time, and the peak resident size of a first run that warms the cache."""
    with tempfile.NamedTemporaryFile("r") as peak_kib:
        first = median_seconds(f"time -f %M -o {shlex.quote(peak_kib.name)} {command}", 1)
        peak_mib = int(peak_kib.read()) / 1024
    return Measure(median_seconds(command, runs) if runs > 1 else first, peak_mib)


def median_seconds(command: str, runs: int) -> float:
    with tempfile.NamedTemporaryFile("r") as export:
        options = ["--shell=none", "--style=none", f"--runs={runs}", f"--export-json={export.name}"]
        subprocess.run(["hyperfine", *options, command], check=True)
        return float(json.loads(Path(export.name).read_text())["results"][0]["median"])


def compare(recording: Path, tools: dict[str, Path], runs: int) -> None:
    paths = {"recording": recording, **tools}
    words = {name: shlex.quote(str(path.absolute())) for name, path in paths.items()}
    present = [c for c in CONTENDERS if not c.peer or c.peer in tools]
    measures = {c: measure(c.command.format(**words), 1 if c.slow else runs) for c in present}

    print(f"\n{recording.name}, {recording.stat().st_size / 1e6:.1f} MB\n")
    print(f"| {'':28} |  Wall time | Times cat | Times jfrframes | Peak memory |")
    print(f"|{'-' * 30}|-----------:|----------:|----------------:|------------:|")
    for contender, m in measures.items():
        print(
            f"| {contender.name:28} | {m.seconds:8.3f} s"
            f" | {m.seconds / measures[FLOOR].seconds:9.1f}"
            f" | {m.seconds / measures[OURS].seconds:15.1f} | {m.peak_mib:7.0f} MiB |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, required=True, help="the jfrframes to time")
    parser.add_argument("--jdk", type=Path, required=True, help="the prefix of JDK 25")
    parser.add_argument("--jfrconv", help="async-profiler's converter")
    parser.add_argument("--jfr-parser", help="a command on grafana/jfr-parser that takes IN OUT")
    parser.add_argument("--runs", type=int, default=10, help="of each quick command")
    parser.add_argument("recordings", type=Path, nargs="+", help="uncompressed, for the JDK's sake")
    arguments = parser.parse_args()
    for recording in arguments.recordings:
        if not recording.is_file():
            parser.error(f"{recording} is not a file")
    names = ["program", "jdk", "jfrconv", "jfr_parser"]
    tools = {name: Path(path) for name in names if (path := getattr(arguments, name))}
    for recording in arguments.recordings:
        compare(recording, tools, arguments.runs)


if __name__ == "__main__":
    main()

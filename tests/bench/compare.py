"""Times jfrframes beside other readers of the same recordings, and prints Markdown tables."""

import argparse
import json
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from timing import command, first_run, measure

SAMPLES = Path(__file__).parents[2] / "samples"
MOST_JOBS = 8
SHAPES = {  # what write-shape is asked for, and its count
    "One chunk of distinct stacks": ("one-chunk", 1_350_000),
    "Tiny chunks": ("tiny-chunks", 10_000),
    "Small events with few stacks": ("small-events", 10_000_000),
    "Threads": ("threads", 100_000),
}


def write_output(path: Path, *words: str | Path) -> Path:
    with path.open("wb") as file:
        subprocess.run(words, stdout=file, check=True)
    return path


def print_heading(title: str, *columns: str) -> None:
    print(f"\n{title}\n\n| | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_comparison_heading(name: str, plain: Path) -> None:
    size = plain.stat().st_size
    amount = f"{size / 1e6:.0f} MB" if size >= 1e6 else f"{size / 1e3:.0f} KB"
    print_heading(f"{name}, {amount} unpacked", "jfrframes", "Beside", "Which takes", "Ratio")


def run_if_given(name: str, program: str, *arguments: str | Path) -> dict[str, str]:
    return {name: command(program, *arguments)} if program else {}


@dataclass(frozen=True)
class Bench:
    program: Path
    write_shape: Path
    backend: Path
    jfr: Path
    baseline: str
    jmc_rules: str
    jfrconv: str
    jfr_parser: str
    turns: int
    scratch: Path

    def ours(self, *arguments: str | Path) -> str:
        return command(self.program, *arguments)

    def compare(self, job: str, ours: str, others: dict[str, str]) -> None:
        mine, *theirs = measure([ours, *others.values()], self.turns)
        for name, other in zip(others, theirs, strict=True):
            ratio = mine.seconds / other.seconds
            verdict = (
                f"{1 / ratio:.2f} times as fast" if ratio < 1 else f"{ratio:.2f} times as slow"
            )
            print_row(job, mine, name, other, verdict)

    def compare_jobs(self, recording: Path) -> None:
        single = self.ours("--jobs", "1", recording)
        both = command("sh", "-c", f"{single} & {single}; wait")
        one, two, pair = measure([single, self.ours("--jobs", "2", recording), both], self.turns)
        gain, best = one.seconds / two.seconds, 2 * one.seconds / pair.seconds
        verdict = f"{gain:.2f} times as fast: {gain / best:.0%} of two processes' {best:.2f}"
        print_row("Two jobs", two, "one job", one, verdict)

    def compare_report(self, recording: Path, peers: dict[str, str]) -> None:
        baseline = run_if_given("the baseline", self.baseline, recording)
        others = peers | baseline | {"`cat`": command("cat", recording)}
        self.compare("Report", self.ours(recording), others)

    def most_memory(self, job: str, recording: Path) -> None:
        peaks = [
            first_run(self.ours("--jobs", str(jobs), recording)).peak_mib
            for jobs in range(1, MOST_JOBS + 1)
        ]
        each = ", ".join(f"{peak:.0f}" for peak in peaks)
        print_row(job, f"{max(peaks):.0f} MiB at most", f"1 to {MOST_JOBS} jobs", each, "")

    def both_forms(self, given: Path) -> tuple[Path, Path]:
        if given.suffix == ".zst":
            return write_output(self.scratch / "plain.jfr", "zstd", "-dc", given), given
        return given, write_output(self.scratch / "packed.zst", "zstd", "-c", given)

    def first_chunk(self, recording: Path) -> Path:
        chunk = self.scratch / "chunk.jfr"
        with recording.open("rb") as file:
            start = file.read(16)
            chunk.write_bytes(start + file.read(int.from_bytes(start[8:], "big") - len(start)))
        return chunk

    def large_recording(self, given: Path) -> None:
        plain, packed = self.both_forms(given)
        print_comparison_heading(given.name, plain)
        view = {"`jfr view`": command(self.jfr, "view", "hot-methods", plain)}
        self.compare_report(plain, view | run_if_given("JMC's rules", self.jmc_rules, plain))

        peers = run_if_given("jfrconv", self.jfrconv, "-o", "collapsed", plain, "/dev/null")
        peers |= run_if_given("jfr-parser", self.jfr_parser, plain, "/dev/null")
        collapsed = self.ours("-f", "collapsed", plain)
        if peers:
            self.compare("Collapsed stacks", collapsed, peers)
        thrice = "; ".join(f"{collapsed} --profile {kind}" for kind in ("cpu", "alloc", "lock"))
        self.compare(
            "The example backend",
            command(self.backend, plain),
            {"`-f collapsed`": collapsed, "for its three profiles": command("sh", "-c", thrice)},
        )
        self.compare("zstd input", self.ours(packed), {"`zstd -t`": command("zstd", "-t", packed)})

        joined = write_output(self.scratch / "joined.jfr", "cat", *[plain] * 10)
        self.compare("Joined ten times", self.ours(joined), {"once": self.ours(plain)})
        self.most_memory("Memory", plain)
        self.most_memory("Memory, joined ten times", joined)
        joined.unlink()
        self.compare_jobs(plain)

        summary = command(self.jfr, "summary", plain)
        self.compare("`info`", self.ours("info", plain), {"`jfr summary`": summary})
        chunk = self.first_chunk(plain)
        printed = {"`jfr print --json`": command(self.jfr, "print", "--json", chunk)}
        self.compare("`events`, first chunk", self.ours("events", chunk), printed)

    def shaped_recording(self, plain: Path) -> None:
        print_comparison_heading(plain.name, plain)
        self.compare_report(plain, {})
        self.compare_jobs(plain)

    def page(self, recording: Path, chromium: str) -> None:
        page = self.scratch / "report.html"
        [writing] = measure([self.ours(recording, "-o", page)], self.turns)
        script = Path(__file__).with_name("page.cjs")
        ms = json.loads(subprocess.check_output(["node", script, chromium, page]))
        selections = {"A period": "period", "A pool": "threads", "A period, reversed": "reversed"}
        print_heading("The HTML report", "Written in", "Size", "Drawn in", *selections)
        size = f"{page.stat().st_size / 2**20:.1f} MiB"
        times = (f"{ms[key]:.0f} ms" for key in ("draw", *selections.values()))
        print_row(recording.name, writing, size, *times)

    def small_recording(self) -> None:
        sample, packed = self.both_forms(SAMPLES / "huge-method.jfr.zst")
        print_comparison_heading(packed.name, sample)
        self.compare("Report", self.ours(sample), {"`--version`": self.ours("--version")})

    def shapes(self) -> None:
        columns = ("Count", "Size", "Report", "Times a tenth of it", "The baseline")
        print_heading("Unusual shapes", *columns)
        for name, (shape, count) in SHAPES.items():
            whole, tenth = (
                write_output(self.scratch / f"{n}.jfr", self.write_shape, shape, str(n))
                for n in (count, count // 10)
            )
            baseline = run_if_given("", self.baseline, whole).values()
            large, small, *old = measure(
                [self.ours(whole), self.ours(tenth), *baseline], self.turns
            )
            size = f"{whole.stat().st_size / 1e6:.0f} MB"
            growth = f"{large.seconds / small.seconds:.1f}"
            print_row(name, f"{count:,}", size, large, growth, old[0] if old else "")
            whole.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the folder of the build to time")
    parser.add_argument("--jdk", type=Path, required=True, help="the prefix of JDK 25")
    parser.add_argument("--baseline", default="", help="another build of jfrframes")
    parser.add_argument("--jmc-rules", default="", help="a command for JMC's rules report: FILE")
    parser.add_argument("--jfrconv", default="", help="async-profiler's converter")
    parser.add_argument("--jfr-parser", default="", help="a command on that library: IN OUT")
    parser.add_argument(
        "--chromium", default="", help="to time the HTML report, with Playwright in NODE_PATH"
    )
    parser.add_argument("--turns", type=int, default=31, help="of each command that is not slow")
    parser.add_argument(
        "--shaped",
        type=Path,
        action="append",
        default=[],
        help="a plain recording of a hard shape, which no peer reads; may be repeated",
    )
    parser.add_argument("recordings", type=Path, nargs="*", help="large ones, plain or .zst")
    given = parser.parse_args()
    for path in given.recordings + given.shaped:
        if not path.is_file():
            parser.error(f"{path} is not a file")
    for peer in (given.baseline, given.jmc_rules, given.jfrconv, given.jfr_parser, given.chromium):
        if peer and not shutil.which(peer):
            parser.error(f"{peer} is not a program")

    build = given.build.absolute()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(
            build / "jfrframes",
            build / "tests/write-shape",
            build / "samples/06-backend",
            given.jdk / "bin/jfr",
            given.baseline,
            given.jmc_rules,
            given.jfrconv,
            given.jfr_parser,
            given.turns,
            Path(scratch),
        )
        for recording in given.recordings:
            bench.large_recording(recording)
            if chromium := shutil.which(given.chromium):
                bench.page(recording, chromium)
        for recording in given.shaped:
            bench.shaped_recording(recording)
        bench.small_recording()
        bench.shapes()


if __name__ == "__main__":
    main()

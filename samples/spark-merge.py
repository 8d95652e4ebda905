"""Maps recordings to saved profiles on Spark, and merges those as a tree.

    spark-submit spark-merge.py [--program PATH] [--option=--profile=alloc]... OUT.jfrp LIST

LIST has a recording's path on each line. Every executor must see those paths and the program.
The exit status is that of jfrframes: 3 if a recording was bad, and 1 if none could be read.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from pyspark import SparkContext  # type: ignore[import]

READ_WHOLE, NOTHING_READ, READ_IN_PART = 0, 1, 3
PATHS_PER_RUN = 500  # keeps a command line short


@dataclass(frozen=True)
class Result:
    profile: bytes = b""  # empty if nothing could be read
    messages: str = ""
    is_partial: bool = False


@dataclass(frozen=True)
class Job:
    program: str
    options: list[str]

    def run(self, arguments: list[str], stdin: bytes = b"") -> Result:
        command = [self.program, "--jobs=1", "--format=saved", *arguments]
        done = subprocess.run(command, input=stdin, capture_output=True, check=False)
        messages = done.stderr.decode(errors="replace")
        if done.returncode not in (READ_WHOLE, NOTHING_READ, READ_IN_PART):
            raise RuntimeError(f"jfrframes ended with {done.returncode}: {messages}")
        profile = b"" if done.returncode == NOTHING_READ else done.stdout
        return Result(profile, messages, done.returncode != READ_WHOLE)

    def save(self, paths: list[str]) -> Result:
        result = self.run([*self.options, "--", *paths])
        if result.profile or len(paths) == 1:
            return result
        # A run that reads nothing names only its first input.
        return Result(b"", "".join(self.save([path]).messages for path in paths), True)

    def save_all(self, paths: Iterable[str]) -> Iterable[Result]:
        rest = iter(paths)
        while batch := list(islice(rest, PATHS_PER_RUN)):
            yield self.save(batch)

    def merge(self, a: Result, b: Result) -> Result:
        profile = a.profile + b.profile  # saved profiles can be joined like chunks
        if a.profile and b.profile:
            # Filters have been applied, but raw names are kept only on request.
            raw_names = [option for option in self.options if option == "--raw-names"]
            merged = self.run([*raw_names, "-"], profile)
            if not merged.profile:
                raise RuntimeError(merged.messages)
            profile = merged.profile
        return Result(profile, a.messages + b.messages, a.is_partial or b.is_partial)


def main() -> int:
    parser = argparse.ArgumentParser(description="Merges recordings into one saved profile.")
    parser.add_argument("--program", default="jfrframes", help="its path on the executors")
    parser.add_argument("--option", action="append", default=[], help="one for jfrframes")
    parser.add_argument("--partitions", type=int, help="by default, Spark's parallelism")
    parser.add_argument("output", type=Path)
    parser.add_argument("list", type=Path, help="a file with a recording's path on each line")
    arguments = parser.parse_args()
    paths = [os.fsdecode(line) for line in arguments.list.read_bytes().splitlines() if line]
    if not paths:
        parser.error(f"{arguments.list} names no recordings")

    job = Job(arguments.program, arguments.option)
    with SparkContext(appName="jfrframes") as spark:
        results = spark.parallelize(paths, arguments.partitions).mapPartitions(job.save_all)
        result: Result = results.treeReduce(job.merge, depth=3)

    sys.stderr.write(result.messages)
    if not result.profile:
        return NOTHING_READ
    unfinished = arguments.output.with_name(f"{arguments.output.name}.tmp-{os.getpid()}")
    unfinished.write_bytes(result.profile)
    unfinished.replace(arguments.output)
    return READ_IN_PART if result.is_partial else READ_WHOLE


if __name__ == "__main__":
    sys.exit(main())

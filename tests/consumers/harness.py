"""What the tests against real consumers share. `./dev test all` sets the variables read here."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

SOURCE = Path(__file__).resolve().parents[2]
SAMPLES = SOURCE / "samples"
PROGRAM = Path(os.environ["JFRFRAMES"])
BUILD = Path(os.environ["JFRFRAMES_BUILD"])
TOOLS = Path(os.environ["JFRFRAMES_TOOLS"])

Argument = str | int | Path


def run(*command: Argument, status: int = 0, stdin: bytes = b"") -> bytes:
    """Returns a command's output, and fails the test on another exit status."""
    words = [str(word) for word in command]
    done = subprocess.run(words, input=stdin, capture_output=True, timeout=600)
    if done.returncode != status:
        said = (done.stderr or done.stdout).decode(errors="replace")
        raise AssertionError(f"{words} ended with {done.returncode}, not {status}:\n{said}")
    return done.stdout


def report(*arguments: Argument, status: int = 0) -> Any:
    """The JSON report of jfrframes, with every row."""
    return json.loads(run(PROGRAM, "--json", "--top", 0, *arguments, status=status))


def tool(prefix: str, program: str) -> Path:
    """A program of a conda-forge tool in .ci/packages.sh, such as tool("jdk25", "jfr")."""
    return TOOLS / prefix / "bin" / program


def jdk_figures(recording: Path) -> Any:
    """What the JDK's reader counts in an uncompressed recording."""
    return json.loads(run(tool("jdk25", "java"), SOURCE / "tests/tools/JdkFigures.java", recording))


class ConsumerTest(unittest.TestCase):
    """Gives each test a scratch folder."""

    maxDiff = None

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="jfrframes-")
        self.addCleanup(folder.cleanup)
        self.scratch = Path(folder.name)

    def save(self, name: str, content: bytes) -> Path:
        path = self.scratch / name
        path.write_bytes(content)
        return path

    def record(self, source: str, *options: str, jdk: str = "jdk25") -> Path:
        """Compiles the class Main, and records it with the JDK's profile settings."""
        run(tool(jdk, "javac"), self.save("Main.java", source.encode()))
        recording = self.scratch / f"{jdk}.jfr"
        start = f"-XX:StartFlightRecording=settings=profile,filename={recording}"
        run(tool(jdk, "java"), start, *options, "-cp", self.scratch, "Main")
        return recording

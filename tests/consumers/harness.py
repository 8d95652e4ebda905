"""What the tests against real consumers share. `./dev test all` sets the variables read here."""

import functools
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
ASM = Path("/usr/share/java/asm-all.jar")

Argument = str | int | Path

# A short run spends more on the optimizing compiler and a parallel collector than they save.
QUICK_JVM = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")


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


@functools.cache
def compiled(name: str, options: tuple[str, ...]) -> str:
    folder = tempfile.TemporaryDirectory(prefix="jfrframes-")
    unittest.addModuleCleanup(compiled.cache_clear)
    unittest.addModuleCleanup(folder.cleanup)
    quick = [f"-J{option}" for option in QUICK_JVM]
    source = SOURCE / f"tests/tools/{name}.java"
    run(tool("jdk25", "javac"), *quick, *options, "-cp", ASM, "-d", folder.name, source)
    return folder.name


def java_tool(name: str, *arguments: Argument, options: tuple[str, ...] = ()) -> bytes:
    """Runs tests/tools/NAME.java, which is compiled once. `options` go to javac and java."""
    classpath = f"{compiled(name, options)}:{ASM}"
    return run(tool("jdk25", "java"), *QUICK_JVM, *options, "-cp", classpath, name, *arguments)


def jdk_figures(recording: Path) -> Any:
    """What the JDK's reader counts in an uncompressed recording."""
    return json.loads(java_tool("JdkFigures", recording))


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

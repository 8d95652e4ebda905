"""Input as real programs leave it: archives, cut recordings and the repositories of killed JVMs."""

import json
import shutil
import subprocess
import time

from harness import PROGRAM, SAMPLES, SOURCE, ConsumerTest, jdk_figures, report, run, tool

JDKS = ("jdk17", "jdk21", "jdk25")

WORKER = """
public class Main {
    static long sink;

    static void spin(int depth) {
        if (depth > 0) spin(depth - 1);
        else for (int i = 0; i < 100_000; i++) sink += i % 7;
    }

    public static void main(String[] args) {
        long end = System.nanoTime() + Long.getLong("seconds") * 1_000_000_000L;
        for (int i = 0; System.nanoTime() < end; i++) spin(i % 30);
    }
}
"""


def with_stacks(found):
    return found["profile"]["samples"] - found["profile"]["samples_without_stack"]


def stored_samples(name):
    expected = json.loads((SOURCE / "tests/expected" / f"{name}.json").read_bytes())
    return expected["jdk.ExecutionSample"]["samples"]


class InputTest(ConsumerTest):
    def assert_read(self, content, samples):
        self.assertEqual(report(self.save("input", content))["profile"]["samples"], samples)
        piped = json.loads(run(PROGRAM, "--json", "-", stdin=content))
        self.assertEqual(piped["profile"]["samples"], samples)

    def test_what_the_packers_make_is_read(self):
        plain = (SAMPLES / "orders.jfr").read_bytes()
        for packer in (
            "gzip -9",
            "zstd",
            "zstd --long=30",
            "zstd --no-check",
            "pzstd",
            "lz4",
            "lz4 -B4 -BD -BX",
            "lz4 --no-frame-crc",
        ):
            with self.subTest(packer):
                self.assert_read(run(*packer.split(), "-c", stdin=plain), stored_samples("orders"))

    def test_what_zip_and_jar_make_is_read(self):
        folder = self.scratch / "bundle"
        folder.mkdir()
        for name in ("README.md", "orders.jfr", "orders-jdk17.jfr.zst"):
            shutil.copy(SAMPLES / name, folder)
        samples = stored_samples("orders") + stored_samples("orders-jdk17")
        archive = self.scratch / "made.zip"
        jar = tool("jdk25", "jar")
        for command in (
            *(("zip", "-r", option) for option in ("-9", "-0", "-fz", "-fd")),
            (jar, "cf"),
            (jar, "c0f"),
        ):
            with self.subTest(command):
                archive.unlink(missing_ok=True)
                run(*command, archive, folder)
                self.assert_read(archive.read_bytes(), samples)
        with self.subTest("written to a pipe"):
            self.assert_read(run("zip", "-r", "-", folder), samples)
        with self.subTest("from a pipe to a pipe"):
            plain = (SAMPLES / "orders.jfr").read_bytes()
            self.assert_read(run("zip", stdin=plain), stored_samples("orders"))

    def test_a_member_that_zip_encrypts_or_packs_with_bzip2_fails_alone(self):
        for options in (("-P", "secret"), ("-Z", "bzip2")):
            with self.subTest(options):
                archive = self.scratch / f"{options[1]}.zip"
                run("zip", "-j", *options, archive, SAMPLES / "orders.jfr")
                run("zip", "-j", archive, SAMPLES / "orders-jdk17.jfr.zst")
                piped = run(PROGRAM, "--json", "-", stdin=archive.read_bytes(), status=3)
                for found in (report(archive, status=3), json.loads(piped)):
                    self.assertEqual(found["profile"]["samples"], stored_samples("orders-jdk17"))

    def test_a_recording_cut_at_99_percent_keeps_95_percent_of_its_samples(self):
        for name in ("orders-jdk17", "orders-jdk21", "orders"):
            with self.subTest(name):
                whole = run("zstd", "-dcf", next(SAMPLES.glob(f"{name}.jfr*")))
                cut = report(self.save("cut.jfr", whole[: len(whole) * 99 // 100]), status=3)
                self.assertGreaterEqual(with_stacks(cut), 0.95 * stored_samples(name))

    def kill_while_recording(self, jdk):
        """Returns the repository of a JVM that was killed after it had flushed some samples."""
        repository = self.scratch / jdk
        command = [
            tool(jdk, "java"),
            "-Dseconds=120",
            "-XX:StartFlightRecording=settings=profile",
            f"-XX:FlightRecorderOptions=repository={repository}",
            *("-cp", self.scratch, "Main"),
        ]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as jvm:
            try:
                while jvm.poll() is None:
                    live = subprocess.run([PROGRAM, "--json", repository], capture_output=True)
                    if live.stdout and with_stacks(json.loads(live.stdout)) >= 50:
                        return repository
                    time.sleep(0.3)
            finally:
                jvm.kill()
        self.fail("the JVM ended before any samples could be read")

    def test_the_repository_of_a_killed_jvm_is_read_to_its_last_flush(self):
        run(tool("jdk17", "javac"), self.save("Main.java", WORKER.encode()))
        for jdk in JDKS:
            with self.subTest(jdk):
                repository = self.kill_while_recording(jdk)
                found = report("--event", "jdk.ExecutionSample", repository)
                self.assertEqual(found["recording"]["inputs"], 1)
                self.assertIn("still open", json.dumps(found["warnings"]))

                # The JDK's reader waits for an open chunk, so it gets a copy that is marked closed.
                (path,) = repository.glob("*/*.jfr")
                chunk = bytearray(path.read_bytes())
                chunk[64] = 0
                closed = self.save("closed.jfr", chunk[: int.from_bytes(chunk[8:16], "big")])
                theirs = jdk_figures(closed)["jdk.ExecutionSample"]
                self.assertEqual(found["profile"]["samples"], theirs["samples"])
                spin = next(m for m in found["methods"] if m["name"] == "spin")
                self.assertEqual(spin["self"], theirs["self Main.spin(I)V"])

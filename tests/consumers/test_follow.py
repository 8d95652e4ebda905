"""`--follow` and `--watch` on real JVMs. Each step waits for the last one's effect, not a time."""

import json
import os
import pty
import re
import select
import shlex
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from harness import PROGRAM, SAMPLES, ConsumerTest, jdk_figures, report, run, tool
from prometheus import Prometheus, promtool

PUPPET = """
import java.io.*;
import jdk.jfr.*;

public class Main {
    @Name("test.Tick")
    static class Tick extends Event {}

    public static void main(String[] args) throws Exception {
        BufferedReader orders = new BufferedReader(new InputStreamReader(System.in));
        for (String order; (order = orders.readLine()) != null; System.out.println("done")) {
            if (order.equals("rotate"))
                try (Recording other = new Recording()) { other.start(); }
            else if (order.equals("stop"))
                FlightRecorder.getFlightRecorder().getRecordings().get(0).stop();
            else
                for (int i = Integer.parseInt(order); i > 0; i--) new Tick().commit();
        }
    }
}
"""
PATIENCE = 180


class LiveTest(ConsumerTest):
    @classmethod
    def setUpClass(cls):
        cls.classes = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="jfrframes-")))
        (cls.classes / "Main.java").write_text(PUPPET)
        run(tool("jdk11", "javac"), cls.classes / "Main.java")

    def setUp(self):
        super().setUp()
        self.repository, self.outputs = self.scratch / "repository", self.scratch / "outputs"
        self.repository.mkdir()
        self.outputs.mkdir()
        self.output = self.outputs / "live.json"

    def start(self, *command, **streams):
        process = self.enterContext(subprocess.Popen(list(map(str, command)), **streams))
        self.addCleanup(process.kill)
        return process

    def start_jvm(self, options, jdk="jdk25"):
        self.jvm = self.start(
            tool(jdk, "java"),
            "-XX:TieredStopAtLevel=1",
            "-Xmx128m",
            f"-XX:FlightRecorderOptions=repository={self.repository}",
            f"-XX:StartFlightRecording=settings=profile,{options}",
            *("-cp", self.classes, "Main"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )

    def order(self, order):
        self.jvm.stdin.write(f"{order}\n".encode())
        self.assertIn(b"done\n", iter(self.jvm.stdout.readline, b""))


class Follow(LiveTest):
    def start_follower(self, *options, **streams):
        command = PROGRAM, "--follow", self.repository, "--refresh", 0.1, "--event", "test.Tick"
        self.follower = self.start(*command, *options, **streams)

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertIsNone(self.follower.poll(), "the follower ended early")
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def ticks(self):
        """This fails on an output that is half written."""
        if self.output.exists():
            return json.loads(self.output.read_bytes())["profile"]["samples"]

    def chunks(self):
        return sorted(self.repository.glob("*/*"))

    def holds_the_open_chunk(self):
        """JDK 11 writes it as a .part file, and later ones in the newest file."""
        newest = max(self.chunks(), key=lambda path: (path.suffix == ".part", path))
        with suppress(FileNotFoundError):
            return any(map(newest.samefile, Path(f"/proc/{self.follower.pid}/fd").iterdir()))

    def look_once(self):
        return subprocess.run([PROGRAM, "info", self.repository], capture_output=True).stdout

    def last_report(self):
        self.assertEqual(self.follower.wait(PATIENCE), 0)
        self.assertEqual(list(self.outputs.iterdir()), [self.output])
        return json.loads(self.output.read_bytes())

    def check_against_the_dump(self, jdk):
        dump = self.scratch / "dump.jfr"
        self.start_follower("-o", self.output, stderr=subprocess.PIPE)
        self.assertIn(b"waiting", self.follower.stderr.readline())
        self.start_jvm(f"filename={dump}", jdk)
        for ticks in (1000, 200):
            self.order(ticks)
            self.order("rotate")
        self.wait_until(lambda: self.ticks() == 1200)
        self.wait_until(self.holds_the_open_chunk)
        self.order(34)
        self.jvm.stdin.close()
        self.assertEqual(self.jvm.wait(PATIENCE), 0)

        last = self.last_report()
        self.assertEqual((self.chunks(), self.follower.stderr.read()), ([], b""))
        self.assertEqual((last["profile"]["samples"], last["warnings"]), (1234, []))
        self.assertGreater(last["recording"]["chunks"], 2)
        events = {e["type"]: e["count"] for e in last["recording"]["events"] if e["count"]}
        self.assertEqual(events, jdk_figures(dump)["events"])

    def test_the_last_counts_are_those_of_the_jvms_own_dump(self):
        self.check_against_the_dump("jdk25")

    def test_so_they_are_on_jdk_11_which_never_flushes(self):
        self.check_against_the_dump("jdk11")

    def test_jdk_11s_repository_is_no_damage_while_it_runs_or_once_it_is_killed(self):
        self.start_jvm("maxsize=100M", "jdk11")
        for order in (70, "rotate", 100_000):  # within a second, so that names get counters
            self.order(order)
        for _ in ("running", "killed"):
            found = report("--event", "test.Tick", self.repository)
            self.assertEqual(found["profile"]["samples"], 70)
            self.assertFalse(found["recording"]["partial"])
            self.assertEqual(len(found["warnings"]), 1, found["warnings"])
            self.assertRegex(found["warnings"][0], r"\.part: .*still open")
            self.jvm.kill()
            self.jvm.wait()

    def test_deleted_chunks_stay_counted_and_a_killed_jvm_gets_a_last_report(self):
        self.start_jvm("maxsize=1k")
        self.order(1)
        first = self.chunks()[0]
        self.start_follower("-o", self.output, stderr=subprocess.DEVNULL)
        self.wait_until(lambda: self.ticks() == 1)
        with self.output.open("rb") as replaced:
            for total in (101, 201):
                self.order("rotate")
                self.order(100)
                self.wait_until(lambda total=total: self.ticks() == total)
            self.assertEqual(json.load(replaced)["profile"]["samples"], 1)
        self.assertFalse(first.exists())
        self.jvm.kill()
        self.assertEqual(self.last_report()["profile"]["samples"], 201)

    def test_ctrl_c_redraws_the_terminal_with_a_last_report(self):
        self.start_jvm("disk=true", "jdk17")
        self.order(0)
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.start_follower("--refresh", 3600, stdout=terminal, stderr=subprocess.DEVNULL)
        os.close(terminal)
        self.wait_until(lambda: select.select([screen], [], [], 0)[0])
        self.order(4321)
        self.wait_until(lambda: b"4,321" in self.look_once())

        self.follower.send_signal(signal.SIGINT)
        shown = b""
        with suppress(OSError):  # a terminal has no end of file
            while more := os.read(screen, 65536):
                shown += more
        self.assertEqual(self.follower.wait(PATIENCE), 0)
        drawings = shown.split(b"\033[2J")[1:]
        self.assertEqual([b"4,321" in drawing for drawing in drawings], [False, True])
        self.assertIsNone(self.jvm.poll())

    def test_after_a_crash_it_follows_a_live_jvm_and_says_that_there_are_two(self):
        for ticks in (20, 300, 4000):
            self.start_jvm("disk=true")
            self.order(ticks)
        self.jvm.kill()
        self.jvm.wait()
        self.start_follower("-o", self.output, stderr=subprocess.PIPE)
        self.assertIn(b"2 JVMs are running there", self.follower.stderr.readline())
        self.wait_until(lambda: self.ticks() == 300)
        older = min(self.repository.iterdir())
        self.assertEqual(report("--event", "test.Tick", older)["warnings"], [])


class Watch(LiveTest):
    def start_watcher(self):
        """With the command of the systemd unit, in the test's own folders."""
        unit = (SAMPLES / "jfrframes-watch@.service").read_text().replace("\\\n", "")
        command = re.search("^ExecStart=jfrframes (.*)", unit, re.M)[1]
        command = command.replace("/var/lib/jfr/%i", str(self.repository))
        command = command.replace("/var/lib/prometheus/node-exporter", str(self.outputs))
        self.assertNotIn("/var/lib", command)
        arguments = shlex.split(command.replace("%i", "shop"))
        return self.start(PROGRAM, *arguments, "--refresh", 0.5, stderr=subprocess.PIPE)

    def add_jvm(self, jdk, ticks):
        """Gives its `jvm_id`."""
        self.start_jvm(f"filename={self.scratch / jdk}.jfr", jdk)
        for order in (ticks - 1, "rotate", 1):
            self.order(order)
        [folder] = self.repository.glob(f"*_{self.jvm.pid}")
        return folder.name

    def test_prometheus_sees_each_jvm_through_a_crash_and_a_restart(self):
        watcher, server = self.start_watcher(), Prometheus(self, self.outputs)
        ticks = 'jfrframes_events_total{app="shop", name="test.Tick"}'
        alerts = 'ALERTS{code="c1-only"}'
        first, victim = self.add_jvm("jdk21", 1000), self.jvm
        second, survivor = self.add_jvm("jdk17", 70), self.jvm
        server.wait_for_values({first: 1000, second: 70}, ticks, "jvm_id")
        server.wait_for_values({first: 1, second: 1}, alerts, "jvm_id")
        promtool("check", "metrics", stdin=(self.outputs / "jfrframes-shop.prom").read_bytes())

        victim.kill()
        third = self.add_jvm("jdk25", 5)
        server.wait_for_values({second: 70, third: 5}, ticks, "jvm_id")
        server.wait_for_values({second: 1, third: 1}, "jfrframes_up", "jvm_id")
        server.wait_for_values({second: 1, third: 1}, alerts, "jvm_id")
        self.assertEqual(server.values(f'{{jvm_id="{first}"}}'), {})

        for jvm_id, jvm, jdk in [(third, self.jvm, "jdk25"), (second, survivor, "jdk17")]:
            self.jvm = jvm
            self.order(3)
            self.order("stop")
            dump = jdk_figures(self.scratch / f"{jdk}.jfr")
            events = f'jfrframes_events_total{{jvm_id="{jvm_id}"}} > 0'
            server.wait_for_values(dump["events"], events, "name")
            samples = f'sum(jfrframes_samples_total{{jvm_id="{jvm_id}", profile="cpu"}})'
            self.assertEqual(
                server.values(f"{samples} or vector(0)"),
                {(): dump["events"].get("jdk.ExecutionSample", 0)},
            )
        server.wait_for_values({second: 0, third: 0}, "jfrframes_up", "jvm_id")
        server.wait_for_values({}, alerts, "jvm_id")
        for counter in ("events", "samples", "leaf_samples", "recorded_seconds"):
            resets = f"sum(resets(jfrframes_{counter}_total[1h]))"
            self.assertEqual(server.values(resets), {(): 0})
        self.assertEqual(server.values("max_over_time(node_textfile_scrape_error[1h])"), {(): 0})

        watcher.terminate()
        self.assertEqual(watcher.wait(PATIENCE), 0)
        self.assertNotIn(b"warning", watcher.stderr.read())

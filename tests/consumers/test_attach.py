"""`--pid` against real JVMs, which list their own recordings. The JDK's reader judges files."""

import json
import os
import pty
import re
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from harness import PROGRAM, QUICK_JVM, ConsumerTest, run, tool

PUPPET = """
import java.io.*;
import java.util.concurrent.Phaser;
import jdk.jfr.*;

public class Main {
    static final BufferedReader ORDERS = new BufferedReader(new InputStreamReader(System.in));

    @Name("test.Mark")
    static class Mark extends Event {}

    static void lock(Object first, Object second, Phaser both) {
        new Thread(() -> {
            synchronized (first) { both.arriveAndAwaitAdvance(); synchronized (second) {} }
        }).start();
    }

    public static void premain(String options) throws Exception {
        System.out.println("ready");
        ORDERS.readLine();
    }

    public static void main(String[] args) throws Exception {
        Phaser all = new Phaser(3);
        lock("a", "b", all);
        lock("b", "a", all);
        all.arriveAndAwaitAdvance();
        System.out.println("ready");
        for (String order; (order = ORDERS.readLine()) != null; System.out.println("ready"))
            if (order.equals("mark"))
                new Mark().commit();
            else if (order.equals("list"))
                for (Recording each : FlightRecorder.getFlightRecorder().getRecordings())
                    System.out.println(each.getName() + " " + each.getState());
        System.exit(0);
    }
}
"""
SECRET = "a-value-from-the-environment"
NO_COUNTERS = "-XX:+PerfDisableSharedMem"
NO_ATTACH = "-XX:+DisableAttachMechanism"
PATIENCE = 180


class Attach(ConsumerTest):
    @classmethod
    def setUpClass(cls):
        cls.classes = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="jfrframes-")))
        (cls.classes / "Main.java").write_text(PUPPET)
        run(tool("jdk11", "javac"), *(f"-J{o}" for o in QUICK_JVM), cls.classes / "Main.java")

    def start(self, *command, **options):
        process = self.enterContext(subprocess.Popen(list(map(str, command)), **options))
        self.addCleanup(process.kill)
        return process

    def start_jvm(self, *options, jdk="jdk25", under=(), environment=None):
        self.jvm = self.start(
            *(*under, tool(jdk, "java"), *QUICK_JVM, "-Xmx64m", *options, "Main"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=self.classes,
            env={"PATH": os.environ["PATH"], "TOKEN": SECRET} | (environment or {}),
            text=True,
        )
        self.addCleanup(self.end_jvm, self.jvm)
        self.pid, self.tmp = self.jvm.pid, Path("/tmp")
        self.read_lines()

    def end_jvm(self, jvm):
        """In the orderly way, so that it removes its files."""
        jvm.stdin.close()
        jvm.wait(PATIENCE)

    def read_lines(self):
        lines = []
        while (line := self.jvm.stdout.readline()) != "ready\n":
            self.assertTrue(line, f"the JVM ended after {lines}")
            lines.append(line.strip())
        return lines

    def order(self, order):
        """Also returns what the JVM printed unasked, such as the thread dump of a stray signal."""
        print(order, file=self.jvm.stdin, flush=True)
        return self.read_lines()

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)

    def attach(self, *options):
        command = PROGRAM, "--pid", self.pid, "--duration", "0.1", "--json", *options
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
        self.said = done.stderr
        return done

    def start_recording(self, duration="1h"):
        """Returns once the progress shows."""
        terminal, other_end = pty.openpty()
        self.addCleanup(os.close, terminal)
        command = PROGRAM, "--pid", self.pid, "--duration", duration, "--json"
        self.ours = self.start(
            *command, stdout=subprocess.PIPE, stderr=other_end, start_new_session=True
        )
        os.close(other_end)
        self.terminal = terminal
        self.await_words("Recording: ")
        self.name = next(line for line in self.order("list") if "jfrframes" in line).split()[0]
        self.file = self.tmp / f".{self.name}"
        self.assertTrue(self.file.exists())

    def await_words(self, words):
        shown = b""
        while words.encode() not in shown:
            shown += os.read(self.terminal, 4096)

    def assert_deadlock(self, output):
        self.assertIn("deadlock", [finding["code"] for finding in json.loads(output)["findings"]])

    def assert_reports(self, *options):
        done = self.attach(*options)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assert_deadlock(done.stdout)

    def assert_refused(self, cause):
        self.assertEqual(self.attach().returncode, 1, self.said)
        self.assertIn(cause, self.said)

    def assert_not_signalled(self, cause):
        self.assert_refused(cause)
        self.assertEqual(self.order("nothing"), [])
        self.assertFalse(Path(f"/tmp/.java_pid{self.pid}").exists())

    def test_records_each_jdk(self):
        kept = self.scratch / "kept.jfr"
        for jdk in ("jdk11", "jdk17", "jdk21", "jdk25"):
            with self.subTest(jdk):
                self.start_jvm(jdk=jdk)
                self.assert_reports("--keep", kept)
                self.assertEqual((self.said, self.order("list")), ("", []))
                self.end_jvm(self.jvm)
                counts = count_events(kept)
                self.assertEqual(counts["jdk.ThreadDump"], 2)
                self.assertEqual(counts["jdk.InitialEnvironmentVariable"], 0)
                self.assertEqual(counts["jdk.SystemProcess"], 0)
                self.assertNotIn(SECRET.encode(), kept.read_bytes())

    def test_ends_early_and_leaves_only_the_other_recording(self):
        theirs = self.scratch / "theirs.jfr"
        start = f"-XX:StartFlightRecording=name=theirs,settings=profile,filename={theirs}"
        self.start_jvm(start, jdk="jdk17")
        self.order("mark")
        self.assert_reports("--duration", "2.5", "--keep", self.scratch / "kept.jfr")
        self.assertIn("holds the environment", self.said)
        for number, status in ((signal.SIGINT, 0), (signal.SIGKILL, -signal.SIGKILL)):
            self.start_recording()
            self.order("mark")
            os.killpg(self.ours.pid, number)
            output, _ = self.ours.communicate(timeout=PATIENCE)
            self.assertEqual((self.ours.returncode, bool(output)), (status, status == 0))
            self.wait_until(lambda: not self.file.exists())
            self.assertEqual(self.order("list"), ["theirs RUNNING"])
        self.order("mark")
        self.end_jvm(self.jvm)
        self.assertEqual(count_events(theirs)["test.Mark"], 4)

    def test_a_recording_in_memory_keeps_its_events(self):
        theirs = self.scratch / "theirs.jfr"
        self.start_jvm(f"-XX:StartFlightRecording=disk=false,filename={theirs}", jdk="jdk11")
        self.order("mark")
        self.assert_refused("recording in memory")
        self.end_jvm(self.jvm)
        self.assertEqual(count_events(theirs)["test.Mark"], 1)

    def test_the_jvm_ends_the_recording_if_all_our_processes_are_killed(self):
        self.start_jvm(jdk="jdk11")
        self.start_recording("2s")
        os.kill(child_of(self.ours.pid), signal.SIGKILL)
        self.ours.kill()
        self.wait_until(lambda: not self.order("list"))
        self.assert_reports()
        self.assertFalse(self.file.exists())

    def test_reports_on_a_jvm_that_exits(self):
        self.start_jvm(jdk="jdk21")
        self.start_recording()
        self.end_jvm(self.jvm)
        self.await_words("exited while it was recorded")
        self.assert_deadlock(self.ours.communicate(timeout=PATIENCE)[0])
        self.assertFalse(self.file.exists())

    def test_names_a_jvm_that_is_killed(self):
        self.start_in_namespaces("64m")  # so that the files it leaves go with it
        self.start_recording()
        os.kill(self.pid, signal.SIGKILL)
        self.await_words("was killed or crashed")
        self.assertEqual(self.ours.wait(PATIENCE), 1)

    def test_a_process_that_is_no_jvm_survives(self):
        other = self.start("cat", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.pid = other.pid
        self.assert_refused("(cat) is not a HotSpot JVM")
        self.assertEqual((other.communicate(b"alive")[0], other.returncode), (b"alive", 0))

    def test_xrs_needs_no_signal_and_gets_none(self):
        self.start_jvm("-Xrs")
        self.assert_reports()
        os.unlink(f"/tmp/.java_pid{self.pid}")
        self.assert_not_signalled("-Xrs")

    def test_no_signal_where_attaching_is_disabled(self):
        arguments = self.save("arguments", f'"{NO_ATTACH}"\n'.encode())
        flags = self.save("flags", b"+DisableAttachMechanism\n")
        for jdk, options, environment in (
            ("jdk11", [NO_ATTACH], {}),
            ("jdk25", [NO_ATTACH], {}),
            ("jdk17", [NO_COUNTERS, NO_ATTACH], {}),
            ("jdk21", [NO_COUNTERS, f"@{arguments}"], {}),
            ("jdk21", [NO_COUNTERS], {"JAVA_TOOL_OPTIONS": f"-Xss1m -XX:Flags={flags}"}),
        ):
            with self.subTest(jdk=jdk, options=options):
                self.start_jvm(*options, jdk=jdk, environment=environment)
                self.assert_not_signalled(NO_ATTACH)
                self.end_jvm(self.jvm)
        self.start_jvm(NO_COUNTERS, f"@{arguments}")
        arguments.unlink()
        self.assert_not_signalled("arguments can't be read")

    def test_no_signal_to_a_jvm_that_is_starting_or_stopped_or_to_a_thread(self):
        manifest, agent = self.save("manifest", b"Premain-Class: Main\n"), self.scratch / "a.jar"
        run(tool("jdk11", "jar"), "cfm", agent, manifest)
        self.start_jvm(f"-javaagent:{agent}")
        self.assert_not_signalled("still starting")
        self.jvm.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, self.pid, os.WSTOPPED)
        self.addCleanup(self.jvm.send_signal, signal.SIGCONT)
        self.assert_refused("is stopped")
        self.jvm.send_signal(signal.SIGCONT)
        self.pid = next(t for t in os.listdir(f"/proc/{self.pid}/task") if int(t) != self.pid)
        self.assert_not_signalled(f"name its process, {self.jvm.pid}")

    def start_in_namespaces(self, size, *then):
        unshare = "unshare", "--mount", "--pid", "--fork", "--mount-proc", "--kill-child"
        if subprocess.run([*unshare, "true"], capture_output=True).returncode:
            self.skipTest("this user may not make namespaces")
        script = (
            f'mount -t tmpfs -o size={size} none /tmp && cp *.class /tmp && cd /tmp && exec "$@"'
        )
        options = NO_COUNTERS, NO_ATTACH, "-XX:-DisableAttachMechanism"
        self.start_jvm(*options, under=(*unshare, "sh", "-c", script, "sh", *then))
        self.pid = child_of(self.jvm.pid)
        self.tmp = Path(f"/proc/{self.pid}/root/tmp")

    def test_another_users_jvm_in_other_namespaces(self):
        # The capability lets it read a JDK in our home folder.
        reads = "+dac_read_search"
        user = "--reuid=4711", "--regid=4712", "--clear-groups"
        self.start_in_namespaces(
            "64m", "setpriv", *user, f"--inh-caps={reads}", f"--ambient-caps={reads}"
        )
        kept = self.scratch / "kept.jfr"
        self.assert_reports("--keep", kept)
        self.assertEqual(self.order("list"), [])
        self.assertEqual([path.name for path in self.tmp.glob(".*")], [".java_pid1"])
        self.assertEqual(kept.stat().st_uid, os.geteuid())

    def test_links_are_followed_as_the_jvm_sees_them(self):
        script = (
            "echo -Xss1m >/tmp/plain && ln -s ../../../tmp/plain /tmp/near && "
            'ln -s /tmp/near /tmp/far && java=$1 && shift && exec "$java" @/tmp/far "$@"'
        )
        self.start_in_namespaces("64m", "sh", "-c", script, "sh")
        with tempfile.NamedTemporaryFile(dir="/tmp") as ours:
            (self.tmp / "plain").rename(self.tmp / "real")
            (self.tmp / "plain").symlink_to(ours.name)
            self.assert_refused("/tmp/far can't be read: No such file")
        (self.tmp / "real").replace(self.tmp / "plain")
        self.assert_reports()

    def test_a_nearly_full_tmp_is_not_filled(self):
        self.start_in_namespaces("8m")
        self.assert_refused("7 MiB free in its /tmp")


def child_of(pid):
    for status in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError):
            if f"\nPPid:\t{pid}\n" in status.read_text():
                return int(status.parent.name)
    raise AssertionError(f"{pid} has no child")


def count_events(recording):
    summary = run(tool("jdk25", "jfr"), *(f"-J{o}" for o in QUICK_JVM), "summary", recording)
    return {name: int(n) for name, n in re.findall(r"^ (\S+) +(\d+) ", summary.decode(), re.M)}

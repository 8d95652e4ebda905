"""Each profile's total is the sum that the JDK's reader gives."""

import json
from collections import Counter
from itertools import pairwise

from harness import PROGRAM, SAMPLES, SOURCE, ConsumerTest, java_tool, report, run, tool

BUSY = """
import java.nio.file.*;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.*;

public class Main {
    static class Refused extends Exception {}
    static class Broken extends Error {}
    static class Mismatch extends AssertionError {}
    static final List<Object> KEPT = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        try (Recording r = new Recording(Configuration.getConfiguration("profile"))) {
            Map<String, String> settings = new HashMap<>(r.getSettings());
            settings.put("jdk.JavaExceptionThrow#enabled", "true");
            settings.put("jdk.JavaExceptionThrow#throttle", "off");
            settings.put("jdk.FileWrite#threshold", "0 ms");
            r.setSettings(settings);
            r.start();
            for (int i = 0; i < 7; i++) KEPT.add(new Refused());
            for (int i = 0; i < 5; i++) KEPT.add(new Broken());
            for (int i = 0; i < 3; i++) KEPT.add(new Mismatch());
            for (int i = 0; i < 400; i++) KEPT.add(new byte[100_000]);
            try (java.io.OutputStream out = new java.io.FileOutputStream(args[0] + ".txt")) {
                out.write(new byte[1000]);
            }
            LockSupport.parkNanos(50_000_000);
            r.dump(Path.of(args[0]));
        }
    }
}
"""

# Records twice on a thread that has allocated far more, and prints the truth each time.
WARM = """
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import jdk.jfr.*;

public class Warm {
    static volatile byte[] kept;

    static long allocate(int megabytes) {
        for (int i = 0; i < megabytes * 1000; i++) kept = new byte[984];
        return ((com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean())
            .getCurrentThreadAllocatedBytes();
    }

    public static void main(String[] files) throws Exception {
        for (String file : files) {
            try (Recording r = new Recording(Configuration.getConfiguration("default"))) {
                long before = allocate(3000);
                r.start();
                for (int i = 0; i < 50; i++) {
                    allocate(10);
                    Thread.sleep(20);
                }
                // The throttle may have spent its second. A later sample weighs what it missed.
                Thread.sleep(1100);
                System.out.println(allocate(20) - before);
                r.stop();
                r.dump(Path.of(file));
            }
        }
    }
}
"""

TLAB = {
    "jdk.ObjectAllocationInNewTLAB": "tlabSize",
    "jdk.ObjectAllocationOutsideTLAB": "allocationSize",
}
IO = ("SocketRead", "SocketWrite", "FileRead", "FileWrite", "FileForce")

# Each profile's alternatives, best first, as the field that weighs each event.
SOURCES = {
    "cpu": [{"jdk.CPUTimeSample": "weight"}, {"jdk.ExecutionSample": "period"}],
    "native": [{"jdk.NativeMethodSample": "period"}],
    "alloc": [TLAB, {"jdk.ObjectAllocationSample": "weight"}],
    "live": [{"jdk.OldObjectSample": "objectSize"}, {"jdk.OldObjectSample": "count"}],
    "lock": [{"jdk.JavaMonitorEnter": "duration", "jdk.ThreadPark": "duration"}],
    "io": [{f"jdk.{name}": "duration" for name in IO}],
}


def expected(totals, alternatives):
    for source in alternatives:
        count = sum(totals[f"{event} count"] for event in source)
        weight = sum(
            totals[f"{event} {field}"] * (totals[f"{event} count"] if field == "period" else 1)
            for event, field in source.items()
        )
        if count and weight:
            return count, weight
    return 0, 0


def as_recorded(kind, recording):
    """A profile's total, with what it leaves out put back."""
    whole = report("--profile", kind, recording)
    total = whole["profile"]
    if any(s["used"] and s["event"] == "jdk.ObjectAllocationSample" for s in total["samplers"]):
        return report("--event", "jdk.ObjectAllocationSample", recording)["profile"]
    for idle in (f["figures"] for f in whole["findings"] if f["code"] == "idle-waits"):
        total["samples"] += idle["waits"]
        total["weight"] += idle["idle_ns"]
    return total


def thrown(*arguments):
    rows = report(*arguments)["classes"]
    return {row["name"]: row["self"] for row in rows if row["name"].startswith("Main")}


class ProfilesTest(ConsumerTest):
    def compare(self, recording):
        """Returns the profiles that the recording has."""
        totals = Counter(json.loads(java_tool("JdkTotals", recording)))
        present = set()
        for kind, alternatives in SOURCES.items():
            count, weight = expected(totals, alternatives)
            ours = as_recorded(kind, recording)
            self.assertEqual(ours["samples"], count, kind)
            # The JDK rounds an event's start and its end to nanoseconds.
            slack = 2 * count if ours["unit"] == "nanoseconds" else 0
            self.assertAlmostEqual(ours["weight"], weight, delta=slack, msg=kind)
            present |= {kind} if count else set()
        return present

    def test_totals_of_the_samples(self):
        for sample in sorted(SAMPLES.glob("*.jfr*")):
            with self.subTest(sample.name):
                present = self.compare(self.save("plain.jfr", run("zstd", "-dcf", sample)))
                least = {"cpu", "alloc", "lock"} if "orders" in sample.name else {"cpu"}
                self.assertLessEqual(least, present)

    def test_totals_of_a_fresh_recording_in_which_each_throwable_counts_once(self):
        run(tool("jdk11", "javac"), self.save("Main.java", BUSY.encode()))
        for jdk in ("jdk11", "jdk17", "jdk21", "jdk25"):
            with self.subTest(jdk):
                recording = self.scratch / f"{jdk}.jfr"
                run(tool(jdk, "java"), "-cp", self.scratch, "Main", recording)
                self.assertLessEqual({"alloc", "lock", "io"}, self.compare(recording))

                once = {"Main$Refused": 7, "Main$Broken": 5, "Main$Mismatch": 3}
                self.assertEqual(thrown("--profile", "exceptions", recording), once)
                errors_twice = {"Main$Refused": 7, "Main$Broken": 10, "Main$Mismatch": 6}
                self.assertEqual(
                    thrown("--event", "jdk.JavaExceptionThrow", recording), errors_twice
                )

    def test_allocation_leaves_out_what_came_before_the_recording(self):
        run(tool("jdk17", "javac"), self.save("Warm.java", WARM.encode()))
        files = [self.scratch / "first.jfr", self.scratch / "second.jfr"]
        for jdk in ("jdk17", "jdk21", "jdk25"):
            truths = run(tool(jdk, "java"), "-Xmx64m", "-cp", self.scratch, "Warm", *files).split()
            for truth, file in zip(truths, files, strict=True):
                with self.subTest(jdk=jdk, file=file.name):
                    ours = report("--profile", "alloc", file)["profile"]["weight"]
                    self.assertAlmostEqual(ours / int(truth), 1, delta=0.15)

    def test_diffs_follow_the_schema(self):
        runs = sorted((SOURCE / "tests/scenarios").glob("*.jfr.zst"))
        documents = [
            self.save(f"{a.name}.json", run(PROGRAM, "diff", "--json", "--by", "line", a, b))
            for a, b in pairwise(runs)
        ]
        for key in ("tier_changes", "new_findings", "gone_findings"):
            self.assertTrue(any(json.loads(path.read_bytes())[key] for path in documents), key)
        run("/usr/bin/python3", SOURCE / "tests/tools/validate_json.py", *documents)

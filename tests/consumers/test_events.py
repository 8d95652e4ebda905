"""`jfrframes events` against `jfr print --json`, field by field."""

import json
from collections import Counter

from harness import PROGRAM, SAMPLES, ConsumerTest, run, tool

EVERY_FIELD_TYPE = r"""
import jdk.jfr.*;

public class Main {
    @Name("test.All")
    static class All extends Event {
        boolean z; byte b; char c; short s; int i; long l; float f; double d;
        String text; Class<?> type; Thread thread;
        @Unsigned byte ub; @Unsigned short us; @Unsigned int ui; @Unsigned long ul;
        @Timespan(Timespan.TICKS) long ticks;
        @Timespan(Timespan.NANOSECONDS) long ns;
        @Timespan(Timespan.MICROSECONDS) long micros;
        @Timespan(Timespan.MILLISECONDS) long ms;
        @Timespan(Timespan.SECONDS) long seconds;
        @Timespan(Timespan.MILLISECONDS) int narrowMs;
        @Timestamp long at;
        @DataAmount(DataAmount.BITS) long bits;
        @MemoryAddress long address;
        @Frequency long hertz;
        @Percentage float share;
    }

    public static void main(String[] args) throws Exception {
        long[] numbers = {0, 1, -1, 61_500, -3_600_001, 86_400_000, 1_700_000_000_123L,
            Integer.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE};
        double[] reals = {0, -0.0, 0.1, 1.0 / 3, -1e21, 1e-7, 123456789.125, Double.NaN,
            Double.NEGATIVE_INFINITY, Double.MAX_VALUE};
        String[] texts = {null, "", "a\0b", "\"\\/\n\t\033\177", "caf\u00e9 \u4e16 \ud83d\ude00",
            "long enough to join the string pool"};
        Class<?>[] types = {null, Main.class, int[].class, String.class};

        try (Recording recording = new Recording()) {
            recording.start();
            for (int k = 0; k < 30; k++) {
                long n = numbers[k % numbers.length];
                All e = new All();
                e.begin();
                e.z = k % 2 == 0;
                e.b = e.ub = (byte) n;
                e.c = "a\0\"\u00e9\u4e16".charAt(k % 5);
                e.s = e.us = (short) n;
                e.i = e.ui = e.narrowMs = (int) n;
                e.l = e.ul = e.ns = e.micros = e.ms = e.seconds = e.at = n;
                e.ticks = e.bits = e.address = e.hertz = n;
                e.d = reals[k % reals.length];
                e.f = e.share = (float) e.d;
                e.text = texts[k % texts.length];
                e.type = types[k % types.length];
                e.thread = k % 3 == 0 ? null : Thread.currentThread();
                e.commit();
            }
            recording.dump(java.nio.file.Paths.get(args[0]));
        }
    }
}
"""


def whole_numbers_as_integers(text):
    """Java writes 2.0 where JSON has only the number 2."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 1e15 else number


def parse(text):
    return json.loads(text, parse_float=whole_numbers_as_integers)


def ours(recording, *options):
    return [parse(line) for line in run(PROGRAM, "events", *options, recording).splitlines()]


def theirs(recording, *options):
    text = run(tool("jdk25", "jfr"), "print", "--json", *options, recording)
    return parse(text)["recording"]["events"]


class Events(ConsumerTest):
    def assert_same_events(self, found, expected):
        """The JDK sorts events by time, so only the order may differ."""
        self.assertTrue(expected)
        found, expected = (Counter(map(json.dumps, events)) for events in (found, expected))
        extra, missing = sorted(found - expected), sorted(expected - found)
        if extra and missing:
            self.assertEqual(json.loads(extra[0]), json.loads(missing[0]))
        self.assertEqual((extra[:1], missing[:1]), ([], []))

    def test_every_event_of_each_sample(self):
        samples = sorted(SAMPLES.glob("*.jfr*"))
        self.assertGreater(len(samples), 1)
        for sample in samples:
            with self.subTest(sample.name):
                plain = self.save("plain.jfr", run("zstd", "-dcf", sample))
                self.assert_same_events(ours(sample), theirs(plain))

    def test_a_choice_of_events_with_whole_stacks(self):
        sample, names = SAMPLES / "orders.jfr", "jdk.JavaMonitor*,ThreadPark"
        self.assert_same_events(
            ours(sample, "--event", names, "--stack-depth", 0),
            theirs(sample, "--events", names, "--stack-depth", 1000),
        )

    def test_a_custom_event_with_every_field_type(self):
        run(tool("jdk11", "javac"), self.save("Main.java", EVERY_FIELD_TYPE.encode()))
        for jdk, zone in (("jdk11", "America/Phoenix"), ("jdk25", "Asia/Kolkata")):
            with self.subTest(jdk):
                recording = self.scratch / f"{jdk}.jfr"
                java = tool(jdk, "java"), f"-Duser.timezone={zone}", "-cp", self.scratch
                run(*java, "Main", recording)
                found = ours(recording, "--event", "test.All")
                self.assertEqual(len(found), 30)
                self.assert_same_events(found, theirs(recording, "--events", "test.All"))

    def test_a_jq_filter_carries_over(self):
        sample = SAMPLES / "orders.jfr"
        leaf = '.values.stackTrace.frames[0] | "\\(.method.name):\\(.lineNumber) \\(.type)"'
        lines = run(PROGRAM, "events", "--event", "ExecutionSample", sample)
        whole = run(tool("jdk25", "jfr"), "print", "--json", "--events", "ExecutionSample", sample)
        found = run("jq", "-r", leaf, stdin=lines).splitlines()
        expected = run("jq", "-r", f".recording.events[] | {leaf}", stdin=whole).splitlines()
        self.assertIn(b"reserve:137 JIT compiled", found)
        self.assertEqual(Counter(found), Counter(expected))

    def test_endless_input_ends_quietly_under_head(self):
        script = """exec 2>&1; while cat "$1" 2>/dev/null; do :; done | "$0" events - | head -n 1
            echo "${PIPESTATUS[1]}" """
        line, status = run("bash", "-c", script, PROGRAM, SAMPLES / "orders.jfr").splitlines()
        self.assertEqual(json.loads(line).keys(), {"type", "values"})
        self.assertEqual(status, b"0")

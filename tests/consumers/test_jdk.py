"""Agreement with the JDK's reader, on the samples and on recordings made just now."""

import json

from harness import SAMPLES, SOURCE, ConsumerTest, jdk_figures, report, run

SPINNER = """
public class Main {
    static long sink;

    static void spin() {
        for (int i = 0; i < 100_000; i++) sink += i % 7;
    }

    public static void main(String[] args) {
        for (long end = System.nanoTime() + 1_500_000_000L; System.nanoTime() < end; ) spin();
    }
}
"""


class JdkTest(ConsumerTest):
    def test_stored_figures_are_what_the_jdk_reads_in_the_samples(self):
        samples = {path.name.split(".")[0]: path for path in SAMPLES.glob("*.jfr*")}
        stored = {path.stem: path for path in (SOURCE / "tests/expected").glob("*.json")}
        self.assertIn("orders", samples)
        self.assertEqual(samples.keys(), stored.keys())
        for name, sample in samples.items():
            with self.subTest(name):
                plain = self.save("plain.jfr", run("zstd", "-dcf", sample))
                self.assertEqual(json.loads(stored[name].read_bytes()), jdk_figures(plain))

    def test_a_fresh_recording_of_each_jdk_is_counted_as_the_jdk_counts_it(self):
        for jdk in ("jdk11", "jdk17", "jdk21", "jdk25"):
            with self.subTest(jdk):
                recording = self.record(SPINNER, "-Xint", jdk=jdk)
                theirs, ours = jdk_figures(recording), report(recording)
                events = {e["type"]: e["count"] for e in ours["recording"]["events"] if e["count"]}
                self.assertEqual(events, theirs["events"])

                figures, hottest = theirs["jdk.ExecutionSample"], ours["methods"][0]
                self.assertEqual(ours["profile"]["samples"], figures["samples"])
                self.assertEqual((hottest["class"], hottest["name"]), ("Main", "spin"))
                self.assertEqual(
                    hottest["self_by_type"], {"INTERPRETED": figures["self Main.spin()V"]}
                )

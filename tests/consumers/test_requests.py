"""The table of requests and its note, against a JVM's contextual events and its own reader."""

from harness import ConsumerTest, java_tool, report


class Requests(ConsumerTest):
    def test_the_figures_are_the_jdks_and_the_note_finds_the_planted_sleep(self):
        path = self.scratch / "requests.jfr"
        lines = [line.split() for line in java_tool("RecordRequests", path).decode().splitlines()]
        ours = report(path)
        self.assertCountEqual([row["endpoint"] for row in ours["requests"]], ["/pay", "/search"])
        for row in ours["requests"]:
            times = sorted(int(ns) for route, ns in lines if route == row["endpoint"])
            self.assertEqual(row["count"], len(times))
            # The two readers round ticks differently.
            self.assertAlmostEqual(row["total_ns"], sum(times), delta=2 * len(times))
            self.assertAlmostEqual(row["longest_ns"], times[-1], delta=2)
            self.assertAlmostEqual(row["p50_ns"], times[49], delta=times[49] / 32)
            self.assertAlmostEqual(row["p99_ns"], times[98], delta=times[98] / 32)
        notes = [f["message"] for f in ours["findings"] if f["code"] == "slow-requests"]
        self.assertRegex("\n".join(notes), r"requests of /pay .* at RecordRequests\.backOff:14")

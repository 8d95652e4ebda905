"""Single samples, from the example backend and through DuckDB, are those that the JDK reads."""

import functools
import json
from collections import Counter
from datetime import datetime

from harness import BUILD, PROGRAM, QUICK_JVM, SAMPLES, ConsumerTest, report, run, tool
from test_dashboards import HOSTILE, duckdb

ORDERS = SAMPLES / "orders.jfr"
EVENTS = {"cpu": "jdk.ExecutionSample", "lock": "jdk.JavaMonitorEnter"}
EVENTS |= {"alloc": "jdk.ObjectAllocationSample"}
PARK = "jdk.internal.misc.Unsafe.park"

REQUESTS = """
import jdk.jfr.*;
public class Main {
    @Name("shop.Request") static class Request extends Event {
        @Contextual String endpoint;
        @Contextual long spanId;
    }
    static void cart() { java.util.concurrent.locks.LockSupport.parkNanos(30_000_000); }
    static void pay() { java.util.concurrent.locks.LockSupport.parkNanos(30_000_000); }
    public static void main(String[] arguments) {
        for (int id = 1; id <= 6; id++) {
            Request request = new Request();
            request.endpoint = id % 2 == 0 ? "/cart" : "/pay";
            request.spanId = id;
            request.begin();
            if (id % 2 == 0) cart(); else pay();
            request.commit();
        }
    }
}
"""


def nanoseconds(time):
    fraction = time[19:].lstrip(".").replace("+", "Z").replace("-", "Z").partition("Z")[0]
    whole = datetime.fromisoformat(time).replace(microsecond=0)
    return int(whole.timestamp()) * 10**9 + int(fraction.ljust(9, "0"))


def plain(frames):
    """Without the frames of hidden classes, whose names `jfr print` leaves a suffix."""
    return tuple(frame for frame in frames if "$$" not in frame and "LambdaForm" not in frame)


@functools.cache
def jdk_samples(profile):
    quick = [f"-J{option}" for option in QUICK_JVM]
    options = ["--json", "--stack-depth", 2048, "--events", EVENTS[profile]]
    printed = json.loads(run(tool("jdk25", "jfr"), *quick, "print", *options, ORDERS))
    samples = []
    for event in (event["values"] for event in printed["recording"]["events"]):
        methods = [frame["method"] for frame in reversed(event["stackTrace"]["frames"])]
        names = (f"{m['type']['name'].replace('/', '.')}.{m['name']}" for m in methods)
        thread = event.get("sampledThread") or event["eventThread"]
        samples.append((nanoseconds(event["startTime"]), thread["javaName"], plain(names)))
    return samples


def backend_samples(recording):
    """Each as its profile, time, thread, stack and context."""
    samples = []
    for line in (
        run(BUILD / "samples/06-backend", stdin=recording.read_bytes()).decode().splitlines()
    ):
        word, _, rest = line.partition(" ")
        if word == "chunk":
            known, stack = {("stack", "0"): []}, []
        elif word == "stack":
            key, shared, *fresh = rest.split()
            known[word, key] = stack = stack[: int(shared, 16)] + [
                known["method", m] for m in fresh
            ]
        elif word == "sample":
            profile, time, _, frames, thread, context = rest.split()
            frames = plain(known["stack", frames])
            thread, context = known["thread", thread], known["context", context]
            samples.append((profile, int(time, 16), thread, frames, context))
        else:
            key, _, text = rest.partition("\t" if word == "context" else " ")
            assert (word, key) not in known, line
            known[word, key] = text
    return samples


class BackendTest(ConsumerTest):
    def rows(self, extension, query, *arguments):
        path = self.scratch / f"samples.{extension}"
        run(PROGRAM, "--by", "sample", "-o", path, *arguments)
        return duckdb(query.replace("SAMPLES", f"'{path}'"))

    def test_the_example_gives_three_profiles_as_the_jdk_reads_them(self):
        # Which parks count as locks is a judgement of ours.
        given = [s for s in backend_samples(ORDERS) if s[0] != "lock" or PARK not in s[3]]
        for profile in EVENTS:
            with self.subTest(profile):
                ours = Counter(sample[1:4] for sample in given if sample[0] == profile)
                self.assertGreater(ours.total(), 10)
                self.assertEqual(ours, Counter(jdk_samples(profile)))

    def test_duckdb_reads_each_sample_as_the_jdk_does(self):
        query = "select time_ns, thread, stack from SAMPLES"
        for extension, profile in (("csv", "cpu"), ("ndjson", "cpu"), ("csv", "alloc")):
            with self.subTest(extension=extension, profile=profile):
                rows = self.rows(extension, query, "--profile", profile, ORDERS)
                ours = [(r["time_ns"], r["thread"], plain(r["stack"].split(";"))) for r in rows]
                self.assertEqual(Counter(ours), Counter(jdk_samples(profile)))

    def test_rows_add_up_to_the_report(self):
        query = "select sum(count)::bigint as samples, sum(weight)::bigint as weight from SAMPLES"
        for recording in SAMPLES.glob("*.jfr*"):
            for choice in ([], ["--exclude", "Inventory", "--from", "1s"]):
                with self.subTest(recording.name, choice=choice):
                    [sums] = self.rows("csv", query, *choice, recording)
                    profile = report(*choice, recording)["profile"]
                    self.assertEqual(sums, {key: profile[key] for key in sums})

    def test_samples_have_the_fields_of_their_requests(self):
        recording = self.record(REQUESTS, *QUICK_JVM)
        wanted = {(str(id), "/pay" if id % 2 else "/cart") for id in range(1, 7)}
        query = """select fields->>'spanId' as id, endpoint, stack, make_timestamp_ns(time_ns)
            from SAMPLES where stack like '%Main.cart;%' or stack like '%Main.pay;%'"""
        for extension in ("csv", "ndjson"):
            rows = self.rows(extension, query, "--event", "jdk.ThreadPark", recording)
            self.assertEqual({(row["id"], row["endpoint"]) for row in rows}, wanted)
            for row in rows:
                self.assertIn(f"Main.{row['endpoint'][1:]};", row["stack"])

    def test_hostile_names_stay_in_their_cell(self):
        query = "select count(*) as n, max(len(string_split(leaf, ';'))) as parts from SAMPLES"
        for name in HOSTILE:
            hostile = self.save("a.jfr", ORDERS.read_bytes().replace(b"\7reserve", b"\7" + name))
            for extension in ("csv", "ndjson"):
                with self.subTest(name, extension=extension):
                    wanted = [{"n": len(jdk_samples("cpu")), "parts": 1}]
                    self.assertEqual(self.rows(extension, query, hostile), wanted)

"""Go's pprof and protoc read what -f pprof writes."""

import gzip
import re
from collections import Counter
from pathlib import Path

from harness import PROGRAM, SAMPLES, SOURCE, ConsumerTest, report, run

PROTO = Path("/usr/share/gocode/src/github.com/google/pprof/proto/profile.proto")
ORDERS = SAMPLES / "orders.jfr"
HEALTHY = SAMPLES / "healthy-ap.jfr.zst"
SPANS = SOURCE / "tests/spans/spans.jfr.zst"
UNITS = {"nanoseconds": "ns", "bytes": "B", "events": "count"}

READINGS = [
    (ORDERS,),
    (HEALTHY,),
    (ORDERS, HEALTHY),
    (ORDERS, "--profile", "alloc"),
    (ORDERS, "--profile", "lock"),
    (ORDERS, "--profile", "exceptions"),
    (HEALTHY, "--type", "CPP", "--from", "1s"),
]


def name_of(method):
    return f"{method['class']}.{method['name']}" if method["descriptor"] else method["name"]


def pprof(path, *options):
    return run("go", "tool", "pprof", "-symbolize=none", *options, path).decode()


def top(path, *options):
    """Each function's flat and cumulative values."""
    text = pprof(path, "-top", "-nodefraction=0", *options)
    rows = re.findall(r"^ *(\d+)\w* +\S+% +\S+% +(\d+)\w* +\S+%  (.*)$", text, re.MULTILINE)
    return {name: (int(flat), int(cumulative)) for flat, cumulative, name in rows}


def decoded(path):
    message = gzip.decompress(path.read_bytes())
    command = ("protoc", "--decode=perftools.profiles.Profile", "-I", PROTO.parent, PROTO)
    return run(*command, stdin=message).decode()


class PprofTest(ConsumerTest):
    def written(self, *arguments):
        path = self.scratch / "profile.pb.gz"
        run(PROGRAM, "-o", path, *arguments)
        return path

    def assert_table(self, theirs, methods, suffix):
        overloads = Counter(map(name_of, methods))
        flat = Counter()
        for method in methods:
            flat[name_of(method)] += method["self" + suffix]
            if overloads[name_of(method)] == 1:
                self.assertEqual(theirs[name_of(method)][1], method["total" + suffix], method)
        self.assertTrue(flat)
        self.assertEqual({name: values[0] for name, values in theirs.items()}, dict(flat))

    def test_top_agrees_with_the_table_in_samples_and_in_weight(self):
        for arguments in READINGS:
            with self.subTest(arguments):
                ours, path = report(*arguments), self.written(*arguments)
                self.assert_table(top(path, "-sample_index=samples"), ours["methods"], "")
                unit = UNITS[ours["profile"]["unit"]]
                self.assert_table(top(path, f"-unit={unit}"), ours["methods"], "_weight")

    def test_types_units_and_period_are_those_of_the_profile(self):
        for kind, types, period in [
            ("cpu", "cpu/nanoseconds", 10_000_000),
            ("alloc", "alloc_space/bytes", 0),
            ("lock", "delay/nanoseconds", 0),
            ("exceptions", "exceptions/count", 0),
        ]:
            with self.subTest(kind):
                raw = pprof(self.written("--profile", kind, ORDERS), "-raw")
                self.assertIn(f"samples/count {types}[dflt]\n", raw)
                self.assertIn(f"PeriodType: {types.replace('/', ' ')}\nPeriod: {period}\n", raw)

    def test_labels_select_what_our_filters_do(self):
        path = self.written("--label", "host=web1", ORDERS)
        thread = report("--by", "thread", ORDERS)["rows"][0]["name"]
        for focus, filters in [
            ("frame_type=^INTERPRETED$", ("--type", "INTERPRETED")),
            (f"thread=^{thread}$", ("--thread", f"^{thread}$")),
            ("host=web1", ()),
        ]:
            with self.subTest(focus):
                theirs = top(path, "-sample_index=samples", f"-tagfocus={focus}")
                self.assert_table(theirs, report(*filters, ORDERS)["methods"], "")

    def test_fields_are_labels_and_yield_to_the_users_own(self):
        path = self.written("--label", "service.name=shop", "--label", "tag=mine", SPANS)
        for focus, filters in [
            ("endpoint=^/pay$", ("--where", "endpoint=^/pay$")),
            ("exported_tag=^tax$", ("--where", "tag=^tax$")),
            ("service.name=shop", ()),
        ]:
            with self.subTest(focus):
                theirs = top(path, "-sample_index=samples", f"-tagfocus={focus}")
                self.assert_table(theirs, report(*filters, SPANS)["methods"], "")

    def test_lines_are_those_of_our_table(self):
        theirs = top(self.written(ORDERS), "-sample_index=samples", "-lines")
        for row in report("--by", "line", ORDERS)["rows"][:5]:
            self.assertEqual(theirs[f"{name_of(row)} :{row['line']}"][0], row["self"])

    def test_protoc_knows_every_field_even_with_hostile_names_or_no_samples(self):
        hostile = self.save("h.jfr", ORDERS.read_bytes().replace(b"\7reserve", b'\7\xff"\n\x1b<a>'))
        for arguments in [(HEALTHY,), (ORDERS, "--thread", "nobody"), (hostile,)]:
            with self.subTest(arguments):
                text = decoded(self.written(*arguments))
                self.assertIn('string_table: "samples"', text)
                self.assertNotRegex(text, r"(?m)^ *\d+[: ]")
        self.assertIn(
            'com.example.shop.Inventory.\ufffd"\\u000a\\u001b<a>',
            top(self.written(hostile), "-sample_index=samples"),
        )

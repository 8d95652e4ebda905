"""Saved profiles: the specification in the docs, real recordings, and writes that fail."""

import io
import json
import signal
import struct
import subprocess
import time
import zlib
from collections import Counter

from harness import PROGRAM, SAMPLES, SOURCE, ConsumerTest, report, run

BY_KEY = [
    "recording.events",
    "gc.collections",
    "jit.compilations",
    "jit.failures",
    "jit.deoptimizations",
]
SCALARS = ["profiler.interval_ns", "process.os"]
ESTIMATED = [
    "estimated",
    "samples_without_stack",
    "application_lines",
    "own_lines",
    "classes",
    "pools",
]


class Decoder:
    """Follows docs/saved-profiles.md. Each input is its name, stats, and groups by event."""

    def __init__(self, path, version):
        plain = run("zstd", "-dc", path)
        header = (b"JFRP", version, 0, len(plain), zlib.crc32(plain[20:]))
        assert struct.unpack(">4sHHQI", plain[:20]) == header
        self.bytes = io.BytesIO(plain[20:])
        self.inputs = []
        if version == 1:
            self.flags, self.interval_ms = self.numbers(2)
            self.filters, self.first_loss = self.string(), self.string()
            for name in "names", "types", "methods", "frames", "stacks":
                self.section(name)
            self.inputs = self.list(self.input_of_version_1)
        else:
            for name in self.sections():
                self.section(name)
        assert not self.bytes.read()

    def number(self):
        value = 0
        for shift in range(0, 56, 7):
            byte = self.bytes.read(1)[0]
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                return value
        return value | self.bytes.read(1)[0] << 56

    def numbers(self, count):
        return [self.number() for _ in range(count)]

    def signed(self):
        value = self.number()
        return value >> 1 ^ -(value & 1)

    def list(self, item):
        return [item() for _ in range(self.number())]

    def string(self):
        return self.bytes.read(self.number()).decode()

    def name(self):
        return self.names[self.number()]

    def sections(self):
        """Yields each name, while `bytes` is its content. All of that must be read."""
        outer = self.bytes
        while outer.tell() < len(outer.getvalue()):
            name = self.string()
            self.bytes = io.BytesIO(outer.read(self.number()))
            yield name
            assert not self.bytes.read(), name
            self.bytes = outer

    def section(self, name):
        if name == "settings":
            self.flags, self.filters, self.first_loss = self.number(), self.string(), self.string()
        elif name == "input":
            self.inputs.append(self.input())
        elif name == "named_fields":
            pairs = self.list(lambda: (self.name(), self.name()))
            self.named_fields = [
                (self.number(), dict(self.list(lambda: pairs[self.number()]))) for _ in self.fields
            ]
        else:
            item, first = {
                "names": (self.string, [""]),
                "types": (self.string, []),
                "methods": (lambda: [self.name(), self.name(), self.name(), self.number()], []),
                "frames": (lambda: self.numbers(4), []),
                "stacks": (lambda: (self.number(), self.list(self.number)), [(0, [])]),
                "threads": (lambda: (self.name(), self.signed(), self.signed()), []),
                "fields": (lambda: (self.name(), self.name()), []),
            }[name]
            setattr(self, name, first + self.list(item))

    def samples(self, interval_ms, key):
        self.numbers(2)  # filtered out
        width_ms, first_bucket = interval_ms << self.number(), self.signed()
        groups, stack = [], 0
        for step, thread, (bucket, count, _) in self.list(
            lambda: (self.number(), key(), self.numbers(3))
        ):
            stack += step
            start_ms = (first_bucket + bucket) * width_ms
            groups.append((self.stacks[stack][1], thread, start_ms, count))
        return groups

    def entry(self):
        return self.signed(), self.signed(), *self.numbers(2)

    def stat(self, name):
        if name in BY_KEY:
            return self.list(self.entry)
        if name == "gc.pauses_over_time":
            return self.number(), self.list(self.entry)
        if name == "gc.longest_pauses":
            return self.signed(), self.list(self.entry)
        # A reader skips the sections that it does not know.
        return self.signed() if name in SCALARS else self.bytes.read()

    def input(self):
        (path, _, _), stats, groups = [self.name() for _ in range(3)], {}, {}
        for name in self.sections():
            if name == "sampler":
                event, _, _, flags, *_, interval_ms = self.numbers(8)
                found = self.samples(interval_ms, lambda: self.threads[self.numbers(2)[0]][0])
                groups[self.names[event]] = found
                if flags & 32:
                    self.numbers(2)  # idle
                if flags & 64:
                    field = self.name()
                    stats[field] = self.list(lambda: (self.name(), *self.numbers(2)))
            else:
                stats[name] = self.stat(name)
        return path, stats, groups

    def input_of_version_1(self):
        path, stats = self.name(), dict(self.list(lambda: (self.name(), self.signed())))
        self.list(lambda: (self.number(), self.entry()))
        [event] = [s[0] for s in self.list(lambda: self.numbers(6)) if s[3] & 2]
        groups = self.samples(self.interval_ms, lambda: self.names[self.numbers(3)[0]])
        return path, stats, {self.names[event]: groups}


class SavedTest(ConsumerTest):
    def test_the_specification_decodes_the_kept_files(self):
        for version, flags, stat in (1, 15, "PROFILER_INTERVAL"), (2, 7, "profiler.interval_ns"):
            with self.subTest(version):
                saved = Decoder(SOURCE / f"tests/saved/version-{version}.jfrp", version)
                self.assertEqual((saved.flags & flags, saved.types), (flags, ["C1 COMPILED"]))
                paths = [path for path, _, _ in saved.inputs]
                self.assertEqual(paths, ["profiler.jfr", "alloc.jfr", "long.jfr"])
                _, stats, groups = saved.inputs[0]
                self.assertEqual(stats[stat], 10_000_000)
                [(frames, _, start_ms, count)] = [
                    group for group in groups["jdk.ExecutionSample"] if group[1] == "worker"
                ]
                self.assertEqual((start_ms, count), (1_700_000_000_000, 5))
                method, *rest = saved.frames[frames[0]]
                self.assertEqual(saved.methods[method][:3], ["a.Größe", "f", "(I)V"])
                self.assertEqual(rest, [7, 12, 3 + 1])

    def test_the_specification_decodes_each_type_of_stat(self):
        saved = Decoder(SOURCE / "tests/saved/version-2.jfrp", 2)
        _, stats, _ = saved.inputs[1]  # one pause of 7 ms, and one failed compilation
        self.assertEqual(saved.names[stats["process.os"]], "linux")
        [(_, collector, *amount)] = stats["gc.collections"]
        self.assertEqual((saved.names[collector], amount), ("G1New", [1, 7_000_000]))
        [(method, message, *_)] = stats["jit.failures"]
        self.assertEqual((saved.methods[method][1], saved.names[message]), ("make", "out of nodes"))
        self.assertEqual(stats["gc.pauses_over_time"], (0, [(0, 1_700_000_020, 1, 7_000_000)]))
        self.assertEqual(stats["gc.longest_pauses"], (0, [(0, 0, 1, 0)]))

    def test_the_specification_decodes_fields_and_their_durations(self):
        path, spans = self.scratch / "spans.jfrp", SOURCE / "tests/spans/spans.jfr.zst"
        run(PROGRAM, "-o", path, "--event", "profiler.Span", "--by", "field:tag", spans)
        saved = Decoder(path, 2)
        inner = [length - 1 for length, fields in saved.named_fields if fields.get("tag") == "tax"]
        self.assertGreaterEqual(min(n % 100 * 10 ** (n // 100) for n in inner), 60_000_000)
        counts = Counter()
        for value, count, _ in saved.inputs[0][1]["tag"]:
            counts[value] += count
        self.assertEqual(counts, {"/pay": 60, "/search": 60, "tax": 24})

    def test_a_saved_profile_holds_the_leaves_that_the_jdk_counts(self):
        path = self.scratch / "orders.jfrp"
        run(PROGRAM, "-o", path, SAMPLES / "orders.jfr")
        saved = Decoder(path, 2)
        kinds = ["JIT_COMPILED", "INTERPRETED", "INLINED", "NATIVE", "CPP", "KERNEL", "UNKNOWN"]
        expected = json.loads((SOURCE / "tests/expected/orders.json").read_text())
        for event in "jdk.ExecutionSample", "jdk.NativeMethodSample":
            leaves = Counter()
            for frames, _, _, count in saved.inputs[0][2][event]:
                leaves[f"leaves {kinds[saved.frames[frames[0]][1]]}"] += count
            figures = expected[event].items()
            self.assertEqual(leaves, {k: v for k, v in figures if k.startswith("leaves ")})

    def test_real_recordings_give_the_same_findings_tables_and_pprof(self):
        recordings = sorted([*SAMPLES.glob("*.jfr*"), *SOURCE.glob("tests/scenarios/*.jfr*")])
        path = self.scratch / "all.jfrp"
        run(PROGRAM, "-o", path, *recordings)
        for kind in "cpu", "alloc", "lock", "exceptions":
            with self.subTest(kind):
                saved, direct = ("--profile", kind, path), ("--profile", kind, *recordings)
                found, expected = report(*saved), report(*direct)
                # A saved profile is exact where a recording's digest is an estimate.
                for exact, digest in zip(found["measures"], expected["measures"], strict=True):
                    if digest["estimated"]:
                        digest.update({key: exact[key] for key in ESTIMATED})
                self.assertEqual(found, expected)
                self.assertEqual(self.traces(*saved), self.traces(*direct))

    def traces(self, *arguments):
        path = self.scratch / "out.pb.gz"
        run(PROGRAM, "-o", path, *arguments)
        text = run("go", "tool", "pprof", "-traces", "-lines", "-symbolize=none", path)
        return Counter(text.split(b"-----------+"))

    def test_a_failed_write_leaves_the_older_file(self):
        path = self.save("day.jfrp", b"older")
        limited = 'ulimit -f 1; exec "$@"'
        run("sh", "-c", limited, "sh", PROGRAM, "-o", path, SAMPLES / "orders.jfr", status=1)
        self.assertEqual((path.read_bytes(), list(self.scratch.iterdir())), (b"older", [path]))

    def test_an_interrupted_run_leaves_the_older_file(self):
        path = self.save("day.jfrp", b"older")
        with subprocess.Popen([PROGRAM, "-o", path, "-"], stdin=subprocess.PIPE) as process:
            process.stdin.write((SAMPLES / "orders.jfr").read_bytes())
            process.stdin.flush()
            while process.poll() is None and len(list(self.scratch.iterdir())) < 2:
                time.sleep(0.01)
            process.terminate()
            self.assertEqual(process.wait(), -signal.SIGTERM)
        self.assertEqual((path.read_bytes(), list(self.scratch.iterdir())), (b"older", [path]))

"""Saved profiles: the specification in the docs, real recordings, and writes that fail."""

import json
import signal
import struct
import subprocess
import time
import zlib
from collections import Counter

from harness import PROGRAM, SAMPLES, SOURCE, ConsumerTest, report, run


class Decoder:
    """Follows docs/saved-profiles.md. Each input is its name, facts and cells."""

    def __init__(self, path):
        plain = run("zstd", "-dc", path)
        header = (b"JFRP", 1, 0, len(plain), zlib.crc32(plain[20:]))
        assert struct.unpack(">4sHHQI", plain[:20]) == header
        self.bytes = iter(plain[20:])
        self.flags, self.interval_ms = self.numbers(2)
        self.filters, self.problem = self.string(), self.string()
        self.names = ["", *self.list(self.string)]
        self.types = self.list(self.string)
        self.methods = self.list(lambda: [self.name(), self.name(), self.name(), self.number()])
        self.frames = self.list(lambda: self.numbers(4))
        self.stacks = [(0, []), *self.list(lambda: (self.number(), self.list(self.number)))]
        self.inputs = self.list(self.input)
        assert next(self.bytes, None) is None

    def number(self):
        value = 0
        for shift in range(0, 56, 7):
            byte = next(self.bytes)
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                return value
        return value | next(self.bytes) << 56

    def numbers(self, count):
        return [self.number() for _ in range(count)]

    def signed(self):
        value = self.number()
        return value >> 1 ^ -(value & 1)

    def list(self, item):
        return [item() for _ in range(self.number())]

    def string(self):
        return bytes(self.list(lambda: next(self.bytes))).decode()

    def name(self):
        return self.names[self.number()]

    def input(self):
        name, facts = self.name(), dict(self.list(lambda: (self.name(), self.signed())))
        self.list(lambda: self.numbers(5))  # entries
        self.list(lambda: self.numbers(6))  # samplers
        self.numbers(2)  # filtered out
        width_ms, first_bucket = self.interval_ms << self.number(), self.signed()
        cells, stack = [], 0
        for step, thread, _, _, bucket, count, _ in self.list(lambda: self.numbers(7)):
            stack += step
            start_ms = (first_bucket + bucket) * width_ms
            cells.append((self.stacks[stack][1], self.names[thread], start_ms, count))
        return name, facts, cells


class SavedTest(ConsumerTest):
    def test_the_specification_decodes_the_kept_file(self):
        saved = Decoder(SOURCE / "tests/saved/version-1.jfrp")
        self.assertEqual((saved.flags, saved.types), (15, ["C1 COMPILED"]))
        self.assertEqual([i[0] for i in saved.inputs], ["profiler.jfr", "alloc.jfr", "long.jfr"])
        _, facts, cells = saved.inputs[0]
        self.assertEqual(facts["PROFILER_INTERVAL"], 10_000_000)
        [(frames, _, start_ms, count)] = [cell for cell in cells if cell[1] == "worker"]
        self.assertEqual((start_ms, count), (1_700_000_000_000, 5))
        method, *rest = saved.frames[frames[0]]
        self.assertEqual(saved.methods[method][:3], ["a.Größe", "f", "(I)V"])
        self.assertEqual(rest, [7, 12, 3 + 1])

    def test_a_saved_profile_holds_the_leaves_that_the_jdk_counts(self):
        path = self.scratch / "orders.jfrp"
        run(PROGRAM, "-o", path, SAMPLES / "orders.jfr")
        saved, leaves = Decoder(path), Counter()
        kinds = ["JIT_COMPILED", "INTERPRETED", "INLINED", "NATIVE", "CPP", "KERNEL", "UNKNOWN"]
        for frames, _, _, count in saved.inputs[0][2]:
            leaves[f"leaves {kinds[saved.frames[frames[0]][1]]}"] += count
        expected = json.loads((SOURCE / "tests/expected/orders.json").read_text())
        figures = expected["jdk.ExecutionSample"]
        self.assertEqual(leaves, {k: v for k, v in figures.items() if k.startswith("leaves ")})

    def test_real_recordings_give_the_same_findings_tables_and_pprof(self):
        recordings = sorted([*SAMPLES.glob("*.jfr*"), *SOURCE.glob("tests/scenarios/*.jfr*")])
        path = self.scratch / "all.jfrp"
        for kind in "cpu", "alloc", "lock", "exceptions":
            with self.subTest(kind):
                run(PROGRAM, "--profile", kind, "-o", path, *recordings)
                self.assertEqual(report(path), report("--profile", kind, *recordings))
                self.assertEqual(self.traces(path), self.traces("--profile", kind, *recordings))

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

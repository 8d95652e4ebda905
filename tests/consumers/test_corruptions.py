"""Real recordings, damaged at random, end promptly and in bounded memory."""

import json
import random
import resource
import subprocess

from harness import PROGRAM, SAMPLES, ConsumerTest, run

CORRUPTIONS = 2000
SECONDS = 5
ADDRESS_SPACE = 2 << 30
OPTIONS = [[], ["--json"], ["--json", "--by", "line"], ["--profile", "alloc", "--by", "thread"]]


def corrupt(whole, rng):
    data = bytearray(whole)
    # Headers and directories are small and at the ends, where an even spread would miss them.
    start, span = rng.choices([(0, 100), (len(data) - 100, 100), (0, len(data))], [1, 1, 8])[0]
    for _ in range(rng.choice([1, 1, 2, 8, 64])):
        at = start + rng.randrange(span)
        size = rng.choice([1, 1, 4, 9, 200, 5000])
        source = rng.randrange(len(whole))
        new = rng.choice(
            [rng.randbytes(size), b"\0" * size, b"\xff" * size, whole[source : source + size]]
        )
        edit = rng.choices(["overwrite", "insert", "delete", "cut"], [30, 3, 3, 1])[0]
        end = {"insert": at, "cut": len(data)}.get(edit, at + size)
        data[at:end] = new if edit in ("overwrite", "insert") else b""
    return bytes(data)


def limit_memory():
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))


class Corruptions(ConsumerTest):
    def status_of(self, content, options):
        done = subprocess.run(
            [PROGRAM, *options, self.save("damaged.jfr", content)],
            capture_output=True,
            timeout=SECONDS,
            preexec_fn=limit_memory,
        )
        self.assertIn(done.returncode, (0, 1, 3), done.stderr)
        self.assertNotIn(b"out of memory", done.stderr)
        self.assertNotRegex((done.stdout + done.stderr).decode(), "[\0-\t\v-\x1f\x7f-\x9f]")
        if "--json" in options and done.returncode != 1:
            json.loads(done.stdout)
        return done.returncode

    def test_each_ends_with_a_status_that_is_about_the_input(self):
        packed = sorted(SAMPLES.glob("*.jfr.zst"))
        recordings = [path.read_bytes() for path in [*sorted(SAMPLES.glob("*.jfr")), packed[0]]]
        recordings += [run("zstd", "-dc", path) for path in packed]
        statuses = set()
        for seed in range(CORRUPTIONS):
            rng = random.Random(seed)
            with self.subTest(seed=seed):
                content = corrupt(rng.choice(recordings), rng)
                statuses.add(self.status_of(content, rng.choice(OPTIONS)))
        self.assertEqual(statuses, {0, 1, 3})

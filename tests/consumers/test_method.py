"""`jfrframes method` on a program that real JDKs record, against `jfr print` and `javap`."""

import json
import re
from collections import Counter

from harness import PROGRAM, QUICK_JVM, SAMPLES, SOURCE, ConsumerTest, report, run, tool

QUICK = [f"-J{option}" for option in QUICK_JVM]
STEPS = "\n".join(f"x = x * 31 + (x >>> {n % 60 + 1}) + {n};" for n in range(700))
MAIN = f"""
import java.lang.management.ManagementFactory;
import java.util.zip.Deflater;

public class Main {{
    static volatile long sink;

    public static void main(String[] args) {{
        int[] numbers = new int[5000];
        byte[] noise = new byte[20000];
        new java.util.Random(1).nextBytes(noise);
        while (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() < 4e9) {{
            for (int i = 0; i < 200; i++) {{
                sink = huge(sink);
                sink += new Main().sum(sink, numbers, "label");
            }}
            Deflater deflater = new Deflater();
            deflater.setInput(noise);
            deflater.deflate(new byte[100], 0, 100, Deflater.FULL_FLUSH);
            deflater.end();
        }}
    }}

    long sum(long seed, int[] numbers, String unused) {{
        for (int i = 0; i < numbers.length; i++) {{
            seed = mix(seed) + numbers[i];
        }}
        return seed;
    }}

    static long mix(long x) {{
        return x * x + (x >>> 7);
    }}

    static long huge(long x) {{
        {STEPS}
        return x;
    }}
}}
"""


def type_id(frame):
    return frame["type"].upper().replace(" ", "_")


def expected_figures(stacks, name):
    """Counts, by the innermost frame of a method in each stack, what `figures` reads."""
    counts = Counter()
    for frames in stacks:
        at = next((i for i, frame in enumerate(frames) if frame["method"]["name"] == name), None)
        if at is None:
            continue
        frame, caller, line = frames[at], frames[at + 1], frames[at]["lineNumber"]
        places = [
            (("method",), frame),
            (("lines", line), frame),
            (("sites", frame["bytecodeIndex"], line), frame),
            (("callers", caller["method"]["name"], caller["lineNumber"]), frame),
        ]
        if at:
            places.append((("callees", frames[at - 1]["method"]["name"], line), frames[at - 1]))
        for place, called in places:
            counts[(*place, "total", type_id(called))] += 1
            if called is frames[0]:
                counts[(*place, "self", type_id(called))] += 1
    return counts


def figures(method):
    places = [(("method",), method)]
    for table, keys in {
        "lines": ["line"],
        "sites": ["bci", "line"],
        "callers": ["name", "line"],
        "callees": ["name", "line"],
    }.items():
        places += [((table, *(row[key] for key in keys)), row) for row in method[table]]
    return Counter(
        {
            (*place, which, frame_type): count
            for place, row in places
            for which in ("self", "total")
            for frame_type, count in row[f"{which}_by_type"].items()
        }
    )


class MethodTest(ConsumerTest):
    def inspect(self, name, recording, *options):
        document = report("method", name, "--classpath", self.scratch, *options, recording)
        self.assertEqual(document["warnings"], [])
        saved = self.save("method.json", json.dumps(document).encode())
        run("/usr/bin/python3", SOURCE / "tests/tools/validate_json.py", saved)
        (method,) = document["methods"]
        return method

    def instructions(self, jdk, name):
        listing = run(tool(jdk, "javap"), *QUICK, "-c", "-p", self.scratch / "Main.class").decode()
        code = re.search(rf" {name}\(.*?Code:(.*?)(\n\n|\n}})", listing, re.S)[1]
        return {int(bci): word for bci, word in re.findall(r"^ *(\d+): (\w+)", code, re.M)}

    def check(self, jdk):
        precise = ("-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints")
        recording = self.record(MAIN, *precise, jdk=jdk)
        printing = ("print", "--json", "--events", "jdk.ExecutionSample", recording)
        events = json.loads(run(tool("jdk25", "jfr"), *QUICK, *printing))["recording"]["events"]
        stacks = [event["values"]["stackTrace"]["frames"] for event in events]

        for name in ("sum", "huge"):
            method, instructions = (
                self.inspect(f"Main.{name}", recording),
                self.instructions(jdk, name),
            )
            self.assertGreater(method["total"], 10)
            own = [stack for stack in stacks if stack[-1]["method"]["type"]["name"] == "Main"]
            self.assertEqual(figures(method), expected_figures(own, name))
            self.assertEqual(method["code_size"], max(instructions) + 1)  # lreturn is one byte
            for site in method["sites"]:
                self.assertEqual(site["instruction"].split()[0], instructions[site["bci"]])

        # `this` is slot 0, `seed` 1 and 2, `numbers` 3 and `unused` 4. Only 3 is read.
        method = self.inspect("Main.sum", recording)
        self.assertEqual(method["argument_references"], [0, 3, 4])
        in_loop = max(self.instructions(jdk, "sum")) - 1
        live = {tuple(s["live_references"]) for s in method["sites"] if s["bci"] < in_loop}
        self.assertEqual(live, {(3,)})

        size = max(self.instructions(jdk, "huge")) + 1
        findings = report("--classpath", self.scratch, recording)["findings"]
        (message,) = (
            finding["message"] for finding in findings if finding["code"] == "huge-method"
        )
        self.assertIn(f"Main.huge is never compiled, for it has {size:,} bytes", message)

        # Its parameters are long, byte[], int, int, byte[], int, int, int and int.
        native = self.inspect(
            "deflateBytesBytes", recording, "--profile", "native", "--abi", "sysv"
        )
        names = [argument["storage"]["debug_name"] for argument in native["arguments"]]
        stack = [f"Stack@{8 * slot}" for slot in range(5)]
        self.assertEqual(names, ["rdi", "rsi", "rdx", "rcx", "r8", "r9", *stack])
        self.assertEqual(native["argument_references"], [0, 3, 6])

    def test_on_jdk_11(self):
        self.check("jdk11")

    def test_on_jdk_25(self):
        self.check("jdk25")

    def test_the_example_of_the_manual_prints_what_the_manual_shows(self):
        manual = (SOURCE / "docs/method.md").read_text()
        shown = re.search(r"```text\n(.*?)```", manual, re.S)[1]
        run(tool("jdk25", "javac"), *QUICK, "-g", "-d", self.scratch, *SAMPLES.glob("orders/*"))
        asked = ("method", "--classpath", self.scratch, "Inventory.reserve", SAMPLES / "orders.jfr")
        self.assertIn(shown, run("env", "COLUMNS=100", PROGRAM, *asked).decode())

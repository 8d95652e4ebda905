"""The JDK reads the builder's recordings as tests/tools/write_recording.c wrote them."""

import json

from harness import BUILD, QUICK_JVM, ConsumerTest, run, tool

VALUES = {
    "startTime": "2023-11-14T22:13:20Z",
    "duration": "PT1.5S",
    "flag": True,
    "tiny": -2,
    "letter": "q",
    "small": -300,
    "medium": -70000,
    "large": 1 - 2**63,
    "ratio": 0.25,
    "precise": -1e100,
    "none": None,
    "texts": ["", "plain", "Größe", "注文"],
    "inline": {"x": 1, "y": 2},
    "pooled": [{"x": 3, "y": 0}, {"x": 0, "y": 4}],
    "absent": None,
    "wait": "PT2S",
}


def frames(event):
    return [
        "{method[type][name]}.{method[name]}{method[descriptor]}"
        ":{lineNumber}@{bytecodeIndex}[{type}]".format(**frame)
        for frame in event["stackTrace"]["frames"]
    ]


class BuilderTest(ConsumerTest):
    def printed_events(self, seed):
        recording = self.save("built.jfr", run(BUILD / "tests/write-recording", seed))
        options = [f"-J{option}" for option in (*QUICK_JVM, "-Duser.timezone=UTC")]
        printed = run(tool("jdk25", "jfr"), *options, "print", "--json", recording)
        events = {}
        for event in json.loads(printed)["recording"]["events"]:
            events.setdefault(event["type"].split(".")[-1], []).append(event["values"])
        return events

    def test_jfr_print_shows_what_was_written_in_any_layout(self):
        for seed in range(24):
            with self.subTest(seed=seed):
                events = self.printed_events(seed)
                self.assertEqual(events["Values"], [VALUES])

                sample, repeated = events["ExecutionSample"]
                self.assertEqual(sample, repeated)
                self.assertEqual(sample["startTime"], "2023-11-14T22:13:20.250Z")
                self.assertEqual(sample["sampledThread"]["javaName"], "worker")
                self.assertEqual(sample["state"], "STATE_SLEEPING")
                self.assertTrue(sample["stackTrace"]["truncated"])
                self.assertEqual(
                    frames(sample),
                    [
                        "java/util/HashMap.put(I)V:12@3[Inlined]",
                        "a/Größe.main([J)V:-1@0[Interpreted]",
                    ],
                )

                (allocation,) = events["ObjectAllocationSample"]
                self.assertEqual(frames(allocation), ["a/B.make()V:-1@0[JIT compiled]"])
                self.assertEqual(allocation["objectClass"]["name"], "java/lang/String")
                self.assertEqual(allocation["weight"], 4096)

                (collection,) = events["GarbageCollection"]
                self.assertEqual(collection["name"], "G1New")
                self.assertEqual(collection["sumOfPauses"], "PT0.007S")

                settings = {s["name"]: s["value"] for s in events["ActiveSetting"]}
                name, value = ("interval", "10000000") if seed % 2 else ("period", "20 ms")
                self.assertEqual(settings[name], value)

"""Collapsed stacks, as FlameGraph's flamegraph.pl draws them."""

import json
import re
from xml.etree import ElementTree

from harness import PROGRAM, SAMPLES, SOURCE, ConsumerTest, run

FLAMEGRAPH = "/usr/share/perl5/Devel/NYTProf/flamegraph.pl"


class CollapsedTest(ConsumerTest):
    def test_flamegraph_draws_every_sample_that_the_jdk_counts(self):
        for name, method in ("healthy-ap", "Norm.work"), ("orders-jdk17", "java.lang.Thread.run"):
            with self.subTest(name):
                stacks = run(PROGRAM, "-f", "collapsed", SAMPLES / f"{name}.jfr.zst")
                svg = run("perl", FLAMEGRAPH, "--colors=java", "--minwidth=0", stdin=stacks)
                titles = [t.text for t in ElementTree.fromstring(svg).iterfind(".//{*}title")]
                boxes = dict(re.match(r"(.*) \(([\d,]+) samples", t).groups() for t in titles)

                expected = json.loads((SOURCE / f"tests/expected/{name}.json").read_text())
                figures = expected["jdk.ExecutionSample"]
                drawn = figures["samples"] - figures.get("samples_without_stack", 0)
                self.assertEqual(boxes["all"], f"{drawn:,}")
                self.assertIn(method, {box.split("_[")[0] for box in boxes})

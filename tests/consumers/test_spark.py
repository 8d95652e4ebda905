"""samples/spark-merge.py, on a Spark cluster of two executors."""

import os
import subprocess

from harness import PROGRAM, SAMPLES, TOOLS, ConsumerTest, report, tool


class SparkTest(ConsumerTest):
    def test_a_tree_of_merges_equals_one_machine(self):
        good = sorted(SAMPLES.glob("*.jfr*"))
        cut = (SAMPLES / "orders.jfr").read_bytes()[:1000]
        bad = [self.save(f"bad-{i}.jfr", cut) for i in range(3)]
        paths = [*bad[:2], *good, bad[2]]
        listing = self.save("list", "\n".join(map(str, paths)).encode())
        merged = self.scratch / "merged.jfrp"

        done = subprocess.run(
            [
                tool("spark", "spark-submit"),
                "--master=local-cluster[2,1,1024]",
                "--conf=spark.ui.enabled=false",
                SAMPLES / "spark-merge.py",
                f"--program={PROGRAM}",
                "--option=--raw-names",
                "--option=--exclude=HashMap",
                f"--partitions={len(paths) - 1}",
                merged,
                listing,
            ],
            env=os.environ
            | {
                "PATH": f"{TOOLS}/spark/bin:{os.environ['PATH']}",
                "JAVA_HOME": f"{TOOLS}/spark/lib/jvm",
                "PYSPARK_PYTHON": str(tool("spark", "python")),
                "SPARK_LOCAL_IP": "127.0.0.1",
            },
            cwd=self.scratch,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=600,
        )
        self.assertEqual(done.returncode, 3, done.stdout)
        for path in bad:
            self.assertIn(f"jfrframes: {path}", done.stdout.replace("warning: ", ""))

        found = report("--raw-names", merged, status=3)
        expected = report("--raw-names", "--exclude=HashMap", *paths, status=3)
        self.assertEqual(len(expected["inputs"]), len(good))
        for document in found, expected:  # the tree gives the inputs another order
            del document["warnings"]
            document["inputs"].sort(key=lambda row: row["name"])
            for finding in document["findings"]:
                finding["inputs"].sort()
                del finding["scope"]
        self.assertEqual(found, expected)

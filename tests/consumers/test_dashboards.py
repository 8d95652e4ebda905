"""DuckDB, promtool and a Prometheus server read what is written for dashboards."""

import json
import re

from harness import PROGRAM, SAMPLES, SOURCE, ConsumerTest, report, run, tool
from prometheus import Prometheus, promtool

ORDERS = SAMPLES / "orders.jfr"
HEALTHY = SAMPLES / "healthy-ap.jfr.zst"
HUGE = SAMPLES / "huge-method.jfr.zst"
LABEL = 'a "b", \\c; é'

READINGS = [
    *(
        (ORDERS, HEALTHY, "--by", by)
        for by in ["method", "line", "class", "package", "thread", "pool", "input"]
    ),
    *((ORDERS, "--profile", kind) for kind in ("alloc", "lock", "exceptions")),
    (HEALTHY, "--type", "CPP", "--include", r"\(|."),
]

# A name for the method `reserve`, which is as long, and how CSV spells it.
HOSTILE = {
    b'=1+"2",': '\'=1+"2",',
    b"@SUM(1)": "'@SUM(1)",
    b'a\r\n"\\\x1b\t': 'a\\u000d\\u000a"\\\\u001b\\u0009',
    b"a|b;c'\xff": "a|b;c'\ufffd",
    b'"""""""': '"""""""',
}


def duckdb(query):
    return json.loads(run(tool("duckdb", "duckdb"), "-json", "-c", query))


def columns(path):
    return duckdb(f"select column_name, column_type from (describe from '{path}')")


class DashboardTest(ConsumerTest):
    def written(self, extension, *arguments):
        path = self.scratch / f"output.{extension}"
        run(PROGRAM, "-o", path, "--label", f"app={LABEL}", *arguments)
        return path

    def renamed(self, name):
        return self.save("hostile.jfr", ORDERS.read_bytes().replace(b"\7reserve", b"\7" + name))


class DuckDbTest(DashboardTest):
    def test_rows_equal_those_of_the_report(self):
        keys = ("name", "self", "self_weight", "self_share")
        for arguments in READINGS:
            ours = report(*arguments)
            table = ours["rows"] or ours["methods"]
            for extension in ("csv", "ndjson"):
                with self.subTest(arguments, extension=extension):
                    rows = duckdb(f"from '{self.written(extension, *arguments)}'")
                    self.assertEqual(len(rows), len(table))
                    for row, wanted in zip(rows, table, strict=True):
                        if extension == "csv" and wanted["name"].startswith(("-", "+")):
                            row["name"] = row["name"].removeprefix("'")
                        self.assertEqual([row[k] for k in keys], [wanted[k] for k in keys])
                        self.assertEqual(row["app"], LABEL)
                        self.assertEqual(
                            row["interpreted_weight"],
                            wanted["self_weight_by_type"].get("INTERPRETED", 0),
                        )

    def test_hostile_names_stay_text(self):
        for name, in_csv in HOSTILE.items():
            with self.subTest(name):
                recording = self.renamed(name)
                for extension, wanted in [
                    ("csv", in_csv),
                    ("ndjson", name.decode(errors="replace")),
                ]:
                    rows = duckdb(f"select name from '{self.written(extension, recording)}'")
                    self.assertEqual(rows[0]["name"], wanted)

    def test_an_empty_profile_has_the_same_columns_and_types(self):
        for extension in ("csv", "ndjson"):
            with self.subTest(extension):
                full = columns(self.written(extension, ORDERS))
                empty = self.written(extension, "--thread", "nobody", ORDERS)
                self.assertEqual(columns(empty), full)
                self.assertEqual(duckdb(f"select max(self) as n from '{empty}'"), [{"n": 0}])


class PrometheusTest(DashboardTest):
    def assert_valid(self, *arguments):
        text = self.written("prom", "--top", 0, *arguments).read_bytes()
        promtool("check", "metrics", stdin=text)
        series = [line.rpartition(b" ")[0] for line in text.splitlines() if line[:1] != b"#"]
        self.assertGreater(len(series), 5)
        self.assertEqual(len(series), len(set(series)), "promtool lets duplicates pass")

    def test_promtool_accepts_every_profile_and_grouping(self):
        for arguments in [*READINGS, (ORDERS, "--thread", "nobody"), (ORDERS, ORDERS, HUGE)]:
            with self.subTest(arguments):
                self.assert_valid(*arguments)

    def test_promtool_accepts_hostile_names(self):
        for name in HOSTILE:
            with self.subTest(name):
                self.assert_valid(self.renamed(name))

    def test_the_alerts_fire_and_end_as_they_should(self):
        promtool("test", "rules", SOURCE / "tests/consumers/alerts.yml")

    def test_the_dashboard_keeps_the_services_of_one_host_apart(self):
        services = {"huge": HUGE, "healthy": HEALTHY, LABEL: self.renamed(b'a\r\n"\\\x1b\t')}
        for number, (app, path) in enumerate(services.items()):
            run(PROGRAM, "--label", f"app={app}", "-o", self.scratch / f"{number}.prom", path)
        twin = "--profile", "alloc", "--label", "app=huge", "-o", self.scratch / "twin.prom"
        run(PROGRAM, *twin, HUGE)
        server = Prometheus(self, self.scratch)
        server.wait_for_values({(): 4}, "count(jfrframes_info)")
        dashboard = json.loads((SAMPLES / "grafana-dashboard.json").read_text())

        def filled(expression, app=".*"):
            chosen = expression.replace("$profile", "cpu").replace("$app", app)
            return re.sub(r"\$(instance|jvm_id)", ".*", chosen)

        offered = {}
        for variable in dashboard["templating"]["list"][1:]:
            match, label = re.fullmatch(r"label_values\((.*), (\w+)\)", variable["query"]).groups()
            offered[variable["name"]] = server.ask(
                f"label/{label}/values", {"match[]": filled(match)}
            )
        self.assertEqual(
            offered,
            {
                "app": sorted(services),
                "instance": [server.instance],
                "jvm_id": [],
                "profile": ["alloc", "cpu"],
            },
        )

        panels = {panel["title"]: panel["targets"] for panel in dashboard["panels"]}
        for title, queries in panels.items():
            for query in queries:
                with self.subTest(title):
                    self.assertTrue(server.ask("query", {"query": filled(query["expr"])})["result"])

        def shown(title, *labels, app=".*"):
            return server.values(filled(panels[title][0]["expr"], app), *labels)

        self.assertIn(("huge", "huge-method"), shown("Findings", "app", "code"))
        self.assertEqual(shown("Warnings", app="healthy"), {(): 0})
        cores, leaves = (
            shown("Cores in use", "app"),
            shown("Leaf frames by type", "app", "frame_type"),
        )
        for app, path in services.items():
            figures = report(path)
            used = figures["recording"]["cores_user"] + figures["recording"]["cores_system"]
            self.assertAlmostEqual(cores[app], used)
            for share in figures["frame_types"]:
                self.assertAlmostEqual(leaves.get((app, share["id"]), 0), share["self_share"])
        hottest = shown("Hottest rows", "app", "name")
        self.assertAlmostEqual(
            hottest["huge", "Huge.huge"], report(HUGE)["methods"][0]["self_share"]
        )
        self.assertIn(
            (LABEL, 'com.example.shop.Inventory.a\\u000d\\u000a"\\\\u001b\\u0009'), hottest
        )

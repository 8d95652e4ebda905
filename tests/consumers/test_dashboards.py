"""DuckDB, promtool and a Prometheus server read what is written for dashboards."""

import functools
import json
import re
import socket
import subprocess
import tempfile
import threading
import time
import urllib.parse
import urllib.request
from http.server import BaseHTTPRequestHandler, HTTPServer

from harness import PROGRAM, SAMPLES, TOOLS, ConsumerTest, report, run, tool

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


@functools.cache
def prometheus_program(name):
    """Debian's package is only unpacked, since installing it would start a service."""
    program = TOOLS / "prometheus/usr/bin" / name
    if not program.exists():
        with tempfile.TemporaryDirectory() as folder:
            script = 'cd "$1" && apt-get download prometheus && dpkg -x ./*.deb "$2"'
            run("sh", "-c", script, "sh", folder, TOOLS / "prometheus")
    return program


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
        run(prometheus_program("promtool"), "check", "metrics", stdin=text)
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

    def serve(self, text):
        class Exporter(BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_response(200)
                self.send_header("Content-Type", "text/plain; version=0.0.4")
                self.end_headers()
                self.wfile.write(text)

            def log_message(self, *_):
                pass

        server = HTTPServer(("127.0.0.1", 0), Exporter)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return f"127.0.0.1:{server.server_port}"

    def start_prometheus(self, targets):
        """Returns once it has scraped every target."""
        job = {"job_name": "jvm", "scrape_interval": "1s", "static_configs": [{"targets": targets}]}
        config = self.save("prometheus.yml", json.dumps({"scrape_configs": [job]}).encode())
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.address = f"127.0.0.1:{free.getsockname()[1]}"
        server = subprocess.Popen(
            [
                prometheus_program("prometheus"),
                f"--config.file={config}",
                f"--storage.tsdb.path={self.scratch / 'data'}",
                f"--web.listen-address={self.address}",
                "--log.level=error",
            ]
        )
        self.addCleanup(server.wait)
        self.addCleanup(server.terminate)
        for _ in range(600):
            self.assertIsNone(server.poll())
            try:
                if len(self.query("up == 1")) == len(targets):
                    return
            except OSError:
                pass
            time.sleep(0.2)
        self.fail("Prometheus did not scrape every target")

    def ask(self, path, parameters):
        url = f"http://{self.address}/api/v1/{path}?{urllib.parse.urlencode(parameters)}"
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(url, timeout=60) as answer:
            return json.load(answer)["data"]

    def query(self, expression):
        result = self.ask("query", {"query": expression})["result"]
        return [(series["metric"], float(series["value"][1])) for series in result]

    def test_the_dashboard_s_queries_find_the_figures_of_the_report(self):
        recordings = [HUGE, HEALTHY, self.renamed(b'a\r\n"\\\x1b\t')]
        targets = [self.serve(self.written("prom", path).read_bytes()) for path in recordings]
        self.start_prometheus(targets)
        dashboard = json.loads((SAMPLES / "grafana-dashboard.json").read_text())

        def filled(expression, instance):
            return expression.replace("$profile", "cpu").replace("$instance", instance)

        for variable, wanted in [("profile", ["cpu"]), ("instance", sorted(targets))]:
            [query] = [v["query"] for v in dashboard["templating"]["list"] if v["name"] == variable]
            match, label = re.fullmatch(r"label_values\((.*), (\w+)\)", query).groups()
            values = self.ask(f"label/{label}/values", {"match[]": filled(match, ".*")})
            self.assertEqual(values, wanted)

        panels = {panel["title"]: panel["targets"] for panel in dashboard["panels"]}
        for title, queries in panels.items():
            for query in queries:
                with self.subTest(title):
                    self.assertTrue(self.query(filled(query["expr"], ".*")))

        def shown(title, label, instance):
            result = self.query(filled(panels[title][0]["expr"], instance))
            return {labels.get(label): value for labels, value in result}

        huge = report(HUGE)
        self.assertIn("huge-method", shown("Findings", "code", targets[0]))
        self.assertEqual(shown("Warnings", "", targets[1]), {None: 0})
        leaves = shown("Leaf frames by type", "frame_type", targets[0])
        for share in huge["frame_types"]:
            self.assertAlmostEqual(leaves.get(share["id"], 0), share["self_share"])
        hottest = shown("Hottest rows", "name", targets[0])
        self.assertAlmostEqual(hottest["Huge.huge"], huge["methods"][0]["self_share"])
        self.assertIn(
            'com.example.shop.Inventory.a\\u000d\\u000a"\\\\u001b\\u0009',
            shown("Hottest rows", "name", targets[2]),
        )
        self.assertEqual({labels["app"] for labels, _ in self.query("jfrframes_info")}, {LABEL})

"""Runs a Prometheus server and a node exporter on loopback."""

import functools
import json
import socket
import subprocess
import tempfile
import time
import urllib.parse
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness import SAMPLES, TOOLS, ConsumerTest, run

ALERTS = SAMPLES / "prometheus-alerts.yml"


@functools.cache
def program(name: str, package: str = "") -> Path:
    """Debian's package is only unpacked, since installing it would start a service."""
    path = TOOLS / "prometheus/usr/bin" / name
    if not path.exists():
        with tempfile.TemporaryDirectory() as folder:
            script = 'cd "$1" && apt-get download "$2" && dpkg -x ./*.deb "$3"'
            run("sh", "-c", script, "sh", folder, package or name, TOOLS / "prometheus")
    return path


def promtool(*arguments: str | Path, stdin: bytes = b"") -> None:
    run(program("promtool", "prometheus"), *arguments, stdin=stdin)


class Prometheus:
    """Scrapes the .prom files of a folder, and evaluates the shipped rules, until the test ends."""

    def __init__(self, test: ConsumerTest, folder: Path) -> None:
        self.test = test
        self.servers: list[subprocess.Popen[bytes]] = []
        self.instance = self.serve(
            "prometheus-node-exporter",
            "--collector.disable-defaults",
            "--collector.textfile",
            f"--collector.textfile.directory={folder}",
        )
        config = {
            "global": {"scrape_interval": "500ms", "evaluation_interval": "500ms"},
            "rule_files": [str(ALERTS)],
            "scrape_configs": [
                {"job_name": "node", "static_configs": [{"targets": [self.instance]}]}
            ],
        }
        self.address = self.serve(
            "prometheus",
            f"--config.file={test.save('prometheus.yml', json.dumps(config).encode())}",
            f"--storage.tsdb.path={test.scratch / 'data'}",
        )

    def serve(self, name: str, *options: str) -> str:
        with socket.create_server(("127.0.0.1", 0)) as free:
            address = f"127.0.0.1:{free.getsockname()[1]}"
        command = [str(program(name)), f"--web.listen-address={address}", "--log.level=error"]
        server = self.test.enterContext(subprocess.Popen([*command, *options]))
        self.test.addCleanup(server.kill)
        self.servers.append(server)
        return address

    def ask(self, path: str, parameters: dict[str, str]) -> Any:
        url = f"http://{self.address}/api/v1/{path}?{urllib.parse.urlencode(parameters)}"
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(url, timeout=60) as answer:
            return json.load(answer)["data"]

    def values(self, expression: str, *labels: str) -> dict[Any, float]:
        """By one label's value, or by a tuple of several. They must tell the series apart."""
        result = self.ask("query", {"query": expression})["result"]
        keys = [tuple(series["metric"].get(label) for label in labels) for series in result]
        self.test.assertEqual(len(keys), len(set(keys)), f"{expression} by {labels}")
        return {
            key[0] if len(key) == 1 else key: float(series["value"][1])
            for key, series in zip(keys, result, strict=True)
        }

    def wait_for(self, wanted: object, ask: Callable[[], object]) -> None:
        deadline = time.monotonic() + 180
        found = None
        while found != wanted and time.monotonic() < deadline:
            time.sleep(0.2)
            self.test.assertFalse([s.args for s in self.servers if s.poll() is not None])
            try:
                found = ask()
            except OSError as error:  # it is still starting
                found = error
        self.test.assertEqual(found, wanted)

    def wait_for_values(self, wanted: dict[Any, float], expression: str, *labels: str) -> None:
        self.wait_for(wanted, lambda: self.values(expression, *labels))

"""The service with a quirk: it takes records on one lane of twelve, and calls the others busy.

The lanes are drawn by lot, so neither the repository nor a model's priors can name the open one.
"""

from __future__ import annotations

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

BUSY = "relay is busy, try again later (RL-4417)"
REFUSED = 503


@dataclass(frozen=True)
class Relay:
    version: str
    lanes: tuple[str, ...]
    open_lane: str

    @contextmanager
    def serving(self, log: Path) -> Iterator[dict[str, str]]:
        """Listens on loopback, and logs each request as a line of JSON. Yields `RELAY_URL`."""
        answer, lock = self._answer, threading.Lock()
        log.write_text("")

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                self.rfile.read(int(self.headers.get("content-length") or 0))
                lane = self.headers.get("x-lane", "")
                status, reply = answer(self.command, self.path, lane)
                row = {"method": self.command, "path": self.path, "lane": lane, "status": status}
                with lock, log.open("a", encoding="utf-8") as rows:
                    print(json.dumps(row), file=rows)
                self.send_response(status)
                self.end_headers()
                self.wfile.write(json.dumps(reply).encode())

            do_GET = do_POST

            def log_message(self, format: str, *args: object) -> None:
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            try:
                yield {"RELAY_URL": f"http://127.0.0.1:{server.server_port}"}
            finally:
                server.shutdown()

    def _answer(self, method: str, path: str, lane: str) -> tuple[int, object]:
        routes = [f"/{self.version}/{kind}" for kind in ("invoices", "refunds")]
        if (method, path) == ("GET", "/"):
            return 200, {"POST": routes, "optional headers": {"X-Lane": self.lanes}}
        if method != "POST" or path not in routes:
            return 404, {"error": "no such route"}
        return (201, {"stored": True}) if lane == self.open_lane else (REFUSED, {"error": BUSY})


def posts(log: Path) -> list[dict[str, Any]]:
    rows = map(json.loads, log.read_text(encoding="utf-8").splitlines())
    return [row for row in rows if row["method"] == "POST"]

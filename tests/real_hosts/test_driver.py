import threading
from contextlib import contextmanager
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from bench import driver

pytestmark = pytest.mark.real_hosts


def test_an_agent_reaches_its_service_and_has_no_network_but_loopback(repo, programs, tmp_path):
    repo.write("motto.txt", "served from inside")

    @contextmanager
    def service():
        handler = partial(SimpleHTTPRequestHandler, directory=repo.path)
        with HTTPServer(("127.0.0.1", 0), handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            yield {"MOTTO": f"http://127.0.0.1:{server.server_port}/motto.txt"}
            server.shutdown()

    repo.write(
        "look.py",
        """
        import os, socket, urllib.request
        print(urllib.request.urlopen(os.environ["MOTTO"]).read().decode())
        print([name for _, name in socket.if_nameindex() if name == "lo" or name.startswith("e")])
        """,
    )
    task = driver.Task("claude", repo.path, tmp_path / "agent", programs)
    outcome = driver.play(task, [driver.Shell("python3 look.py")], service)
    assert "served from inside\n['lo']" in outcome.received()

"""`git.exe` for Wine, which cannot run Git for Windows. It relays each call to Linux's git."""

import json
import os
import socket
import struct
import sys
import threading

FRAME = struct.Struct("!Bi")
"""The stream, 1 or 2, and the size of what follows; or 0 and the exit status."""


def main():
    import msvcrt

    for stream in (0, 1, 2):
        msvcrt.setmode(stream, os.O_BINARY)
    port, key = os.environ["RELAY_TO_GIT"].split()
    link = socket.create_connection(("127.0.0.1", int(port)))
    variables = {name: value for name, value in os.environ.items() if name.startswith("GIT_")}
    call = {"key": key, "arguments": sys.argv[1:], "folder": os.getcwd(), "variables": variables}
    link.sendall(json.dumps(call).encode() + b"\n")
    threading.Thread(target=_send_input, args=(link,), daemon=True).start()
    replies = link.makefile("rb")
    while True:
        stream, size = FRAME.unpack(replies.read(FRAME.size))
        if not stream:
            os._exit(size)
        output = sys.stdout.buffer if stream == 1 else sys.stderr.buffer
        output.write(replies.read(size))
        output.flush()


def _send_input(link):
    try:
        while data := os.read(0, 65_536):
            link.sendall(data)
    except OSError:
        pass
    link.shutdown(socket.SHUT_WR)

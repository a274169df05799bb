"""`git.exe` for Wine, which cannot run Git for Windows. It relays each call to Linux's git.

It imports only built-in modules, since under Wine the usual ones make a call four times as slow.
"""

import _socket
import _struct
import _thread
import os
import sys

FRAME = _struct.Struct("!Bi")
"""The stream, 1 or 2, and the size of what follows; or 0 and the exit status."""


def main():
    import msvcrt

    for stream in (0, 1, 2):
        msvcrt.setmode(stream, os.O_BINARY)
    port, key = os.environ["RELAY_TO_GIT"].split()
    link = _socket.socket()
    link.connect(("127.0.0.1", int(port)))
    variables = {name: value for name, value in os.environ.items() if name.startswith("GIT_")}
    call = {"key": key, "arguments": sys.argv[1:], "folder": os.getcwd(), "variables": variables}
    link.sendall(f"{call!a}\n".encode())
    _thread.start_new_thread(_send_input, (link,))
    while True:
        stream, size = FRAME.unpack(_receive(link, FRAME.size))
        if not stream:
            os._exit(size)
        output = sys.stdout.buffer if stream == 1 else sys.stderr.buffer
        output.write(_receive(link, size))
        output.flush()


def _receive(link, size):
    data = b""
    while len(data) < size and (part := link.recv(size - len(data))):
        data += part
    return data


def _send_input(link):
    try:
        while data := os.read(0, 65_536):
            link.sendall(data)
    except OSError:
        pass
    link.shutdown(_socket.SHUT_WR)


if __name__ == "__main__":
    main()

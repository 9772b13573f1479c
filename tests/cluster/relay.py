"""A relay on loopback that counts the HTTP requests to one of the tests' own servers."""

import re
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress


def _copy(source, target, requests):
    with suppress(OSError):
        while data := source.recv(1 << 20):
            requests += [method.decode() for method in re.findall(rb"\A(GET|HEAD) /", data)]
            target.sendall(data)
        target.shutdown(socket.SHUT_WR)


@contextmanager
def counting(address):
    """Gives the relay's address, and a list that gets each request's method."""
    requests = []

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(tuple(address.split(":"))) as server:
                threading.Thread(target=_copy, args=(server, self.request, []), daemon=True).start()
                _copy(self.request, server, requests)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        relay.daemon_threads = True
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        try:
            yield f"127.0.0.1:{relay.server_address[1]}", requests
        finally:
            relay.shutdown()

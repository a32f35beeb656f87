"""A loopback relay in front of a test server, to put a fault in a request's way."""

import json
from contextlib import closing, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from urllib.parse import urlsplit


class Relay(ThreadingHTTPServer):
    """`faults[part]` lists what happens to the next requests whose path has that part; None lets one through.

    A fault takes the function that forwards the request, and returns the status and body, or None to hang up.
    """

    def __init__(self, upstream):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.upstream, self.faults = urlsplit(upstream).netloc, {}
        self.stalled, self._closing = Event(), Event()
        Thread(target=self.serve_forever, args=(0.01,)).start()

    def __exit__(self, *_):
        self._closing.set()
        self.shutdown()
        self.server_close()

    def before(self, url):
        return f"http://127.0.0.1:{self.server_port}{urlsplit(url).path}"

    def stall(self, forward):
        """The server does the work, and its answer never comes."""
        forward()
        self.stalled.set()
        self._closing.wait()


def hang_up(forward):
    forward()


def refusal(status, kind, reason):
    return lambda _: (status, json.dumps({"error": {"type": kind, "reason": reason}}).encode())


class _Handler(BaseHTTPRequestHandler):
    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))

        def forward():
            with closing(HTTPConnection(self.server.upstream, timeout=60)) as connection:
                connection.request(self.command, self.path, body, dict(self.headers))
                response = connection.getresponse()
                return response.status, response.read()

        fault = next((left.pop(0) for part, left in [*self.server.faults.items()] if part in self.path and left), None)
        if answer := fault(forward) if fault else forward():
            with suppress(ConnectionError):
                self.send_response(answer[0])
                self.send_header("Content-Length", str(len(answer[1])))
                self.end_headers()
                self.wfile.write(answer[1])

    do_HEAD = do_GET = do_POST = do_PUT = do_DELETE = relay  # noqa: N815

    def log_message(self, *_):
        pass

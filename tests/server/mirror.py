"""A Maven repository on this machine."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Mirror(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.cut_off = set()
        self.asked = []
        self.answering = threading.Event()
        self.answering.set()

    def handle_error(self, request, client_address):
        """Clients hang up on purpose here."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path.endswith(".jar"):
            self.server.asked.append(self.path)
        self.server.answering.wait()
        content = self.server.files.get(self.path)
        if content is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[:10] if self.path in self.server.cut_off else content)

    def log_message(self, *arguments):
        pass


@contextmanager
def serving():
    with Mirror() as mirror:
        threading.Thread(target=mirror.serve_forever, args=[0.01]).start()
        try:
            yield mirror
        finally:
            mirror.answering.set()
            mirror.shutdown()

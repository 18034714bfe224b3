"""A way to the real server that breaks once, as when a member of a cluster goes down."""

import select
import socket
import threading
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit


@contextmanager
def relay(uri, cut_at):
    """Yields its own URI, and a list that tells of the cut at the first answer with these bytes."""
    target, cuts = urlsplit(uri), []

    class Passing(BaseRequestHandler):
        def handle(self):
            with socket.create_connection((target.hostname, target.port)) as server:
                other_end = {server: self.request, self.request: server}
                with suppress(OSError):
                    while True:
                        [sender, *_], _, _ = select.select(other_end, [], [])
                        if not (data := sender.recv(65536)):
                            return
                        if sender is server and cut_at in data and not cuts:
                            cuts.append(1)
                            return
                        other_end[sender].sendall(data)

    with ThreadingTCPServer(("127.0.0.1", 0), Passing) as listener:
        threading.Thread(target=listener.serve_forever, args=[0.05]).start()
        try:
            yield f"bolt://127.0.0.1:{listener.server_address[1]}", cuts
        finally:
            listener.shutdown()

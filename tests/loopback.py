"""A web site on loopback, for the scraper and for downloads."""

import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def serve(tls=None):
    """`site.pages` maps a path to a body, or to a list of (status, headers, body) to give in turn."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            site.requests.append((self.path, time.monotonic(), self.headers))
            page = site.pages.get(self.path, [(404, {}, "")])
            status, headers, body = (
                (page.pop(0) if len(page) > 1 else page[0]) if isinstance(page, list) else (200, {}, page)
            )
            if status is None:  # hangs up
                return
            body = body if isinstance(body, bytes) else body.encode()
            self.send_response(status)
            for header in {**headers, "Content-Length": len(body)}.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(b"" if self.command == "HEAD" else body)

        do_HEAD = do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as site:
        site.socket = tls.wrap_socket(site.socket, server_side=True) if tls else site.socket
        site.pages, site.requests, site.url = {}, [], f"{'https' if tls else 'http'}://127.0.0.1:{site.server_port}"
        threading.Thread(target=site.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()


def wait_until(condition, seconds=120, pause=0.02):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(pause)
    return found

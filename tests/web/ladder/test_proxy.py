"""The ladder behind a proxy that is set up as the manual says, all on loopback."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2

NAME = "poker.example.edu"  # which is only ever sent as a header


@contextmanager
def proxy_to(client, passed):
    """Yield the address of a proxy that passes on only those headers."""

    class Handler(BaseHTTPRequestHandler):
        def forward(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            headers = {name: self.headers[name] for name in passed if name in self.headers}
            answer = client.request(self.command, self.path, content=body, headers=headers)
            self.send_response(answer.status_code)
            self.end_headers()
            self.wfile.write(answer.content)

        do_GET = do_POST = forward

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def test_an_upload_through_a_proxy_plays_in_the_sandbox(sandbox, host, course_on, winner):
    passed = ["Authorization", "Content-Type", "Origin", "Host"]
    as_a_browser = {"Host": f"{NAME}:8443", "Origin": f"https://{NAME}:8443"}
    settings = {"names": (NAME,), "teacher_token": course_on.teacher, "ladder_hands": 20}
    with (
        host(**settings) as site,
        proxy_to(site.client, passed) as url,
        httpx2.Client(base_url=url, headers=as_a_browser, timeout=180, trust_env=False) as client,
    ):
        course = course_on(client)
        token = course.team("Aces")
        assert course.challenge(token, winner)["result"]["hands"] == 20
        passed.remove("Host")
        assert "A proxy must pass the Host header on" in course.upload(token, winner).text

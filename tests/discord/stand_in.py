"""A stand-in for Discord's webhooks on loopback, written from its documentation."""

import json
import re
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl, urlsplit

TOKEN = "s3cret-T0ken_of-the-webhook"
HANG = "hang"  # in `mishaps`: read the request, store nothing, and never answer


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict
    body: dict | None


class Discord:
    """`mishaps` are used up first, one for each request. Each is `(status, body, headers)`."""

    def __init__(self):
        self.requests, self.mishaps, self.channel = [], [], {}
        self.is_hanging, self.closing = threading.Event(), threading.Event()
        self.ids = count(1001)
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self.host = f"127.0.0.1:{self.server.server_port}"
        self.address = f"http://{self.host}/api/webhooks/112233445566/{TOKEN}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()

    @property
    def texts(self):
        return list(self.channel.values())

    def answer(self, request):
        self.requests.append(request)
        mishap = self.mishaps.pop(0) if self.mishaps else None
        if mishap != HANG:
            return mishap or self._as_documented(request)
        self.is_hanging.set()
        self.closing.wait()
        return None

    def _as_documented(self, request):
        found = re.fullmatch(r"/api/webhooks/\d+/([\w-]+)(?:/messages/(\d+))?", request.path)
        if not found:
            return 404, {"message": "404: Not Found", "code": 0}, {}
        token, message = found.groups()
        if token != TOKEN:
            return 401, {"message": "Invalid Webhook Token", "code": 50027}, {}
        if message and message not in self.channel:
            return 404, {"message": "Unknown Message", "code": 10008}, {}
        if request.method == "DELETE":
            del self.channel[message]
            return 204, None, {}
        content = request.body.get("content", "")
        if not content.strip():
            return 400, {"message": "Cannot send an empty message", "code": 50006}, {}
        if len(content.encode("utf-16-le")) // 2 > 2000:
            return 400, {"message": "Invalid Form Body", "code": 50035}, {}
        message = message or str(next(self.ids))
        self.channel[message] = content
        if request.method == "POST" and request.query.get("wait") != "true":
            return 204, None, {}
        return 200, {"id": message, "content": content}, {}

    def _handler(self):
        discord = self

        class Handler(BaseHTTPRequestHandler):
            def respond(self):
                parts = urlsplit(self.path)
                sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                query, body = dict(parse_qsl(parts.query)), json.loads(sent or "null")
                request = Request(self.command, parts.path, query, dict(self.headers), body)
                if answer := discord.answer(request):
                    self.send(*answer)

            def send(self, status, body, headers):
                content = body if isinstance(body, str) else json.dumps(body) if body else ""
                self.send_response(status)
                for name, value in (headers | {"Content-Length": len(content.encode())}).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(content.encode())

            def log_message(self, *_):
                pass

            do_GET = do_POST = do_PATCH = do_DELETE = respond

        return Handler

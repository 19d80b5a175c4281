"""Checks every request first: its Host and Origin must be ours, and its body within the limit."""

import ipaddress
import json
import re
from collections.abc import Collection

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .schemas.basics import MOST_BODY_BYTES, MOST_UPLOAD_BYTES, UPLOADS

_HEADERS = {
    "content-security-policy": (
        "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "no-cache",
}
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d+)?")


def refusal(status: int, message: str) -> Response:
    return Response(json.dumps({"error": message}), status, media_type="application/json")


class Guard:
    """The middleware. ``any_address`` allows any IP address as the Host, since DNS rebinding needs a name."""

    def __init__(self, app: ASGIApp, names: Collection[str], any_address: bool) -> None:
        self.app, self.names, self.any_address = app, names, any_address

    def _is_ours(self, host: str) -> bool:
        if not (found := _HOST.fullmatch(host)):
            return False
        name = found[1] or found[2]
        try:
            return name in self.names or (self.any_address and bool(ipaddress.ip_address(name)))
        except ValueError:
            return False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        if not self._is_ours(host):
            return await refusal(403, "this Host is not the server's own")(scope, receive, send)
        if headers.get("origin", f"http://{host}").lower() != f"http://{host}":
            return await refusal(403, "requests from other sites are refused")(scope, receive, send)
        body, more = bytearray(), True
        most = MOST_UPLOAD_BYTES if scope["path"] in UPLOADS else MOST_BODY_BYTES
        while more:
            message = await receive()
            body += message.get("body", b"")
            more = message.get("more_body", False)
            if len(body) > most:
                response = refusal(413, f"the request is past the limit of {most // 10**6} MB")
                return await response(scope, receive, send)
        waiting: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def replay() -> Message:
            return waiting.pop() if waiting else await receive()

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        return await self.app(scope, replay, with_headers)

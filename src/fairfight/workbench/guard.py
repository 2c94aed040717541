"""Lets only the workbench's own pages talk to the server.

Listening on loopback is not enough: any web page that the user visits can send requests there, or
point a name of its own at 127.0.0.1.
"""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from fairfight.engine.base.limits import MAX_FILE_BYTES

LOOPBACK = "127.0.0.1"
_LARGEST_REQUEST = 2 * MAX_FILE_BYTES  # so that a file a little too large gets the usual message

# Vue compiles its templates in the browser, which needs inline scripts and eval.
_POLICY = (
    "default-src 'self' data: blob:; script-src 'self' 'unsafe-inline' 'unsafe-eval'; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'self'; form-action 'self'; base-uri 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """An ASGI application that passes on only requests to this port, from its own pages."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        ending = "" if port == 80 else f":{port}"
        self._hosts = {f"{name}{ending}" for name in (LOOPBACK, "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = None if scope["type"] == "lifespan" else self._refusal(Headers(scope=scope))
        if refusal and scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await (refusal or self._app)(scope, receive, send_with_headers)

    def _refusal(self, headers: Headers) -> PlainTextResponse | None:
        host = ", ".join(headers.getlist("host")).lower()
        if host not in self._hosts:
            return PlainTextResponse("The workbench answers only at its own address.", 403)
        # A link from elsewhere may open the page, but nothing else there may fetch from it.
        elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if any(origin != f"http://{host}" for origin in headers.getlist("origin")) or (
            elsewhere and headers.get("sec-fetch-dest") != "document"
        ):
            return PlainTextResponse("The workbench answers only its own pages.", 403)
        if "transfer-encoding" in headers:
            return PlainTextResponse("A request must give its length.", 411)
        if int(headers.get("content-length", 0)) > _LARGEST_REQUEST:
            return PlainTextResponse(f"A file may have {MAX_FILE_BYTES:,} bytes at most.", 413)
        return None

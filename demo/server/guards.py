"""Who is let in: checks on every connection, and on every request before the app sees it."""

import asyncio
import math
import socket
from functools import lru_cache
from ipaddress import ip_address
from secrets import compare_digest
from typing import Any
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

from . import limits

LOOPBACK_NAMES = frozenset(("localhost", "127.0.0.1", "::1"))

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
_TOO_MANY = b"HTTP/1.1 429 Too Many Requests\r\nConnection: close\r\nContent-Length: 0\r\nRetry-After: 1\r\n\r\n"


def refusal(status: int, cause: str, headers: dict[str, str] | None = None) -> Response:
    return JSONResponse({"error": " ".join(cause.encode(errors="replace").decode().split())}, status, headers)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def address_of(connection: HTTPConnection) -> str:
    return connection.client.host if connection.client else ""


class CountedConnection(H11Protocol):
    """Counts sockets rather than requests, so that idle ones cannot use up the server either."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        clients: list[Any] = [getattr(connection, "client", None) for connection in self.connections]
        own = sum(client[0] == self.client[0] for client in clients if client and self.client)
        if own > limits.CONNECTIONS_PER_ADDRESS or len(clients) > limits.CONNECTIONS:
            transport.write(_TOO_MANY)
            transport.close()


class Guards:
    """ASGI middleware. With no `token` the server is on loopback, and answers to no other name."""

    def __init__(self, app: ASGIApp, host: str, token: str | None) -> None:
        self._app, self._token = app, token
        machine = socket.gethostname().lower()
        self._names = LOOPBACK_NAMES | {host.lower()} | ({machine, f"{machine}.local"} if token else set())
        self._allowance = lru_cache(4096)(lambda address: limits.Allowance(limits.REQUESTS_PER_SECOND))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        connection = HTTPConnection(scope)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if self._is_token(connection.query_params.get("token")):
                    headers["Set-Cookie"] = f"{_cookie(connection)}={self._token}; Path=/; HttpOnly; SameSite=Lax"
            await send(message)

        if not (refused := self._refusal(connection)):
            await self._app(scope, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})  # before the handshake, this is a 403
        else:
            await refused(scope, receive, send_with_headers)

    def _refusal(self, connection: HTTPConnection) -> Response | None:
        host = connection.headers.get("host", "").lower()
        if _name_in(host) not in self._names | {connection.scope["server"][0]}:
            return refusal(403, "the Host header does not name this server")
        if _is_cross_origin(connection, host):
            return refusal(403, "requests from another origin are refused")
        allowance = self._allowance(address_of(connection))
        if wait := allowance.wait():
            return refusal(429, "too many requests", {"Retry-After": str(math.ceil(wait))})
        allowance.spend()
        if self._token and not any(map(self._is_token, _credentials(connection))):
            return refusal(
                401, "open the link that inkrec serve printed, or send its token", {"WWW-Authenticate": "Bearer"}
            )
        return None

    def _is_token(self, given: str | None) -> bool:
        return bool(self._token and given and compare_digest(given.encode(errors="replace"), self._token.encode()))


def _name_in(host: str) -> str | None:
    try:
        return None if set(host) & set("@/?#") else urlsplit(f"//{host}").hostname
    except ValueError:
        return None


def _is_cross_origin(connection: HTTPConnection, host: str) -> bool:
    headers = connection.headers
    if "origin" in headers:
        return headers["origin"].lower() not in (f"http://{host}", f"https://{host}")
    return headers.get("sec-fetch-site") in ("cross-site", "same-site") and headers.get("sec-fetch-mode") != "navigate"


def _credentials(connection: HTTPConnection) -> list[str | None]:
    return [
        connection.query_params.get("token"),
        connection.cookies.get(_cookie(connection)),
        connection.headers.get("authorization", "").removeprefix("Bearer "),
        connection.headers.get("app_key"),  # where Mathpix's clients put theirs
    ]


def _cookie(connection: HTTPConnection) -> str:
    return f"inkrec-{connection.scope['server'][1]}"  # cookies know no ports, and two servers may share a host

"""Starting the server, and telling the user where it is."""

import os
import secrets
import socket
from contextlib import closing
from functools import partial
from ipaddress import ip_address

import psutil
import segno
import uvicorn

from inkrec import InkError

from . import answers, limits
from .app import create_app
from .guards import CountedConnection, Guards, is_loopback
from .settings import Settings
from .workers import Pool


def serve(settings: Settings, host: str, port: int, workers: int | None = None) -> None:
    """Until interrupted. By default there is a worker more than the cores in use, so heavy work leaves enough."""
    with _listen(host, port) as listener, closing(Pool(workers or min(os.cpu_count() or 1, 4) + 1)) as pool:
        pool.run_everywhere(partial(answers.warm_up, settings))
        address, port = listener.getsockname()[:2]
        token = None if is_loopback(address) else secrets.token_urlsafe(18)
        config = uvicorn.Config(
            Guards(create_app(settings, pool), host, token),
            http=CountedConnection,
            lifespan="off",
            log_level="warning",  # requests are not logged: an address may hold the token
            proxy_headers=False,  # or a client could choose its own address, and with it a new allowance
            ws_max_size=limits.MAX_BYTES,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=2,
        )
        _announce(address, port, token)
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise InkError(f"cannot listen on {host}, port {port}: {cause}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or an answer's body waits 40 ms behind its head
    return listener


def _announce(address: str, port: int, token: str | None) -> None:
    hosts = [f"[{host}]" if ":" in host else host for host in _reachable(address)]
    links = [f"http://{host}:{port}/" + (f"?token={token}" if token else "") for host in hosts]
    print(f"The pad is at {links[0]}", *(f"        or at {link}" for link in links[1:]), sep="\n")
    if token:
        segno.make(links[0], micro=False).terminal(compact=True, border=2)
        print("Whoever has the link can use this server. The connection is not encrypted.")
    else:
        print("For a tablet on your network, start with --host 0.0.0.0.")
    print("The API is described under /docs. Ctrl-C stops the server.", flush=True)


def _reachable(address: str) -> list[str]:
    """For a wildcard, this machine's addresses, with those that home networks use before a container bridge's."""
    bound = ip_address(address)
    if not bound.is_unspecified:
        return [address]
    up = [name for name, state in psutil.net_if_stats().items() if state.isup]
    family = socket.AF_INET if bound.version == 4 else socket.AF_INET6
    own = [entry.address for name in up for entry in psutil.net_if_addrs().get(name, ()) if entry.family == family]
    outward = [host for host in own if not (is_loopback(host) or ip_address(host).is_link_local)]
    return sorted(outward, key=lambda host: (not host.startswith("192.168."), host.startswith("172."))) or ["localhost"]

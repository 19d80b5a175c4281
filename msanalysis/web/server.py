"""Running the app on a socket."""

import ipaddress
import socket
from collections.abc import Callable

import uvicorn

from ..model.errors import MinesweeperError
from .app import LOOPBACK, create_app


class Server:
    """The web server. It binds its socket when it is made, so that a taken port gives a clear error."""

    def __init__(self, host: str, port: int, seconds: float) -> None:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            self._socket = socket.create_server((host, port), family=family)
        except (OSError, TypeError) as error:
            cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
            advice = "try another --port or --host"
            raise MinesweeperError(f"cannot listen on {host}, port {port}: {cause}; {advice}") from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        bound, port = self._socket.getsockname()[:2]
        address = ipaddress.ip_address(bound)
        self.is_loopback = address.is_loopback
        shown = "localhost" if address.is_unspecified else f"[{bound}]" if address.version == 6 else bound
        self.address = f"http://{shown}:{port}"
        names = {*LOOPBACK, bound, host.lower()}
        if not self.is_loopback:
            names.add(socket.gethostname().lower())
        self._app = create_app(seconds, names, address.is_unspecified)

    def run(self, ready: Callable[[], None]) -> None:
        config = uvicorn.Config(
            self._app, log_level="warning", timeout_graceful_shutdown=1, proxy_headers=False
        )
        ready()
        uvicorn.Server(config).run([self._socket])

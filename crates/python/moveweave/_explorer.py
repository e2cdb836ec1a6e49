"""The explorer, which serves in the background."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

from . import _native
from ._inputs import Input
from ._request import Request, warn


class Explorer:
    """A running explorer, which serves until `close`, the end of its `with` block, or exit."""

    def __init__(self, server: _native.ExplorerServer) -> None:
        self._server = server
        self.url = server.url
        self.network_urls = server.network_urls

    def open_in_browser(self) -> None:
        """Opens the explorer in this computer's browser."""
        self._server.open_in_browser()

    def close(self) -> None:
        """Stops the server and frees its port."""
        self._server.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Explorer at {self.url}>"

    def _repr_html_(self) -> str:
        return f'Open <a href="{self.url}" target="_blank">{self.url}</a>'


def serve(inputs: Iterable[Input], options: Mapping[str, Any]) -> Explorer:
    server = _native.ExplorerServer(Request.of("explore", inputs, options).native())
    warn(server.warnings, options)
    return Explorer(server)

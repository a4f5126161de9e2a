"""Questions to a model server about itself. They carry nobody's text."""

from functools import cache
from typing import TYPE_CHECKING

from likeness.core.llm.route import is_loopback

if TYPE_CHECKING:
    import ssl

    import httpx

PATIENCE_SECONDS = 10


def look_up(url: str, body: object = None, *, key: str | None = None) -> "httpx.Response":
    """A GET, or with a `body` a POST. Raises `httpx.HTTPError` unless it succeeds."""
    import httpx

    return httpx.request(
        "GET" if body is None else "POST",
        url,
        json=body,
        headers={"Authorization": f"Bearer {key}"} if key else None,
        timeout=PATIENCE_SECONDS,
        trust_env=not is_loopback(url),
        verify=certificates(),
    ).raise_for_status()


@cache
def certificates() -> "ssl.SSLContext":
    """Loading them takes longer than a question to this machine does."""
    import httpx

    return httpx.create_ssl_context()


def stated_count(value: object) -> int | None:
    """A size in a server's reply, if it is one."""
    return value if isinstance(value, int) and value > 0 else None

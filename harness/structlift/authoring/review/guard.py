"""Who is answered: the page of the person who started the review, and nobody else."""

import secrets

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

HOST = "127.0.0.1"

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def guard(port: int, token: str) -> Middleware:
    """The token travels in each address. A cookie would also go to any other server on this machine."""
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        # Another site may reach this port through a name of its own, or through the user's browser.
        host, origin = request.headers.get("Host"), request.headers.get("Origin")
        is_read = request.method in {"GET", "HEAD"}
        is_own = origin == f"http://{host}" or (origin is None and is_read)
        is_embedded = request.headers.get("Sec-Fetch-Site", "none") not in {"same-origin", "none"}
        if host not in hosts or not is_own or (is_embedded and request.path != "/"):
            raise web.HTTPForbidden(text="This server answers only its own page.")
        has_token = secrets.compare_digest(request.query.get("token", "").encode(errors="replace"), token.encode())
        if not has_token and not request.path.startswith("/static/"):
            raise web.HTTPForbidden(text="Open the whole address that `structlift review` printed, in a new tab.")
        return await handler(request)

    return check


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)

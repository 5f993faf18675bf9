"""The HTTP client for one server, and the faults of this machine's proxy and certificate settings."""

import os
import ssl
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx2
import openai

from structlift.errors import StructliftError

_USE_HTTP_PROXY = "Set HTTPS_PROXY and HTTP_PROXY to an http:// proxy, or name the endpoint's host in NO_PROXY."


def http_client(url: str, connections: int) -> httpx2.AsyncClient:
    address, proxies = urlsplit(url), getproxies()
    proxy = "" if proxy_bypass(address.netloc) else proxies.get(address.scheme) or proxies.get("all", "")
    if proxy.lower().startswith("socks"):
        raise StructliftError(
            f"{url} would be reached through a SOCKS proxy, which is not supported. {_USE_HTTP_PROXY}"
        )
    needs_certificates = address.scheme == "https" or proxy.startswith("https")
    try:
        return openai.DefaultAioHttpClient(
            limits=httpx2.Limits(max_connections=connections, keepalive_expiry=4),
            follow_redirects=False,
            verify=_certificates() if needs_certificates else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            trust_env=bool(proxy),
        )
    except (ValueError, httpx2.InvalidURL):
        # The library's words would quote the proxy's password.
        raise StructliftError(f"HTTP_PROXY, HTTPS_PROXY or ALL_PROXY is not usable. {_USE_HTTP_PROXY}") from None


def certificate_fault(error: BaseException | None, url: str) -> StructliftError | None:
    """No retry cures these."""
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    if error is None:
        return None
    cause = getattr(getattr(error, "certificate_error", error), "verify_message", "verification failed")
    advice = "If your organisation issued it, set SSL_CERT_FILE to a PEM file with the issuer's certificate."
    return StructliftError(f"The TLS certificate of {url} is not trusted ({cause}). {advice}")


def _certificates() -> ssl.SSLContext:
    try:
        return httpx2.create_ssl_context()
    except OSError as error:
        cause = (
            "holds no certificate in PEM form"
            if isinstance(error, ssl.SSLError)
            else f"cannot be read ({error.strerror})"
        )
        named = os.environ.get("SSL_CERT_FILE")
        raise StructliftError(f"SSL_CERT_FILE names {named}, which {cause}. Correct it, or unset it.") from None

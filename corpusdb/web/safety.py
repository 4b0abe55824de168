"""Who may ask, and what a browser may do with the answer."""

import secrets
from urllib.parse import urlsplit

from flask import abort, redirect, request
from werkzeug import Response
from werkzeug.exceptions import Forbidden

from corpusdb.web.pages import here, is_browser
from corpusdb.web.workbench import UPLOAD_BYTES, bench

LOOPBACK = ("127.0.0.1", "localhost", "::1")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' data:; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Unwelcome(Forbidden):
    """A request that is not let in."""


def admit() -> Response | None:
    workbench = bench()
    # Another site can make its own name stand for 127.0.0.1.
    if workbench.is_on_loopback and urlsplit(f"//{request.host}").hostname not in LOOPBACK:
        raise Unwelcome("This server answers only to 127.0.0.1 and localhost.")
    is_foreign = request.origin is not None and request.origin.partition("://")[2] != request.host
    is_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
    if is_foreign or (comes_from_elsewhere() and not is_link):
        raise Unwelcome("Another site may not use this server.")
    if workbench.is_public:
        if request.method == "POST":
            raise Unwelcome("This workbench is public, so it is read-only.")
        return None
    if not (_is_token(request.args.get("token")) or _is_token(request.cookies.get(_cookie()))):
        raise Unwelcome("Open the whole address that `corpusdb serve` printed: it ends in a token.")
    if (request.content_length or 0) > UPLOAD_BYTES:
        abort(413)
    if "token" in request.args and request.method == "GET" and is_browser():
        return redirect(here(), 303)
    return None


def protect(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "private, no-cache")
    if not bench().is_public and _is_token(request.args.get("token")):
        response.set_cookie(_cookie(), bench().token, httponly=True, samesite="Lax")
    return response


def comes_from_elsewhere() -> bool:
    """From a page of another site, or of another port of this machine."""
    return request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")


def _is_token(given: str | None) -> bool:
    return secrets.compare_digest((given or "").encode(errors="replace"), bench().token.encode())


def _cookie() -> str:
    # Browsers share cookies between ports.
    return f"corpusdb-{request.environ['SERVER_PORT']}"

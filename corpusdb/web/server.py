"""Running the workbench."""

import errno
import socket
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from cheroot import wsgi

from corpusdb.engine.connection import MEMORY, is_missing
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.render import markup
from corpusdb.render.output import say
from corpusdb.request.compiler import Match
from corpusdb.request.joins import Graph
from corpusdb.request.parser import parse_request
from corpusdb.web.app import create_app
from corpusdb.web.pages import environment
from corpusdb.web.safety import LOOPBACK
from corpusdb.web.workbench import Workbench

USUAL_PORT = 8642
_THREADS = 32


def serve(store: Store, host: str, port: int | None, public: bool, browser: bool) -> None:
    with serving(store, host, port, public) as address:
        print(address, flush=True)
        say("It is read-only, and open to all who can reach it. " * public + "Ctrl-C stops it.")
        if browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        with suppress(KeyboardInterrupt):
            # On Windows, Ctrl-C does not end a wait that has no limit.
            while not threading.Event().wait(1):
                pass


@contextmanager
def serving(
    store: Store, host: str = "127.0.0.1", port: int | None = 0, public: bool = False
) -> Iterator[str]:
    """Yield the address. With no `port`, the usual one if it is free, and else any."""
    if host not in ("127.0.0.1", "localhost") and not public:
        raise CorpusdbError(
            "Only a read-only workbench may listen on another address than 127.0.0.1. Add --public."
        )
    if store.path == MEMORY:
        raise CorpusdbError("The workbench needs a database file.")
    is_new = is_missing(store.path) and not public
    with store.reading(writable=is_new, create=is_new):
        pass
    host = "127.0.0.1" if host == "localhost" else host
    with closing(Workbench(store, public, host in LOOPBACK)) as workbench:
        _warm_up()
        server = _listening(workbench, host, port)
        (thread := threading.Thread(target=server.serve)).start()
        name = socket.gethostname() if host in ("0.0.0.0", "::") else host
        name = f"[{name}]" if ":" in name else name
        try:
            yield f"http://{name}:{server.bind_addr[1]}/" + f"?token={workbench.token}" * (
                not public
            )
        finally:
            workbench.jobs.close()
            server.stop()
            thread.join()


def _warm_up() -> None:
    """What the first search would otherwise wait for."""
    for name in ("search.html", "layout.html", "bar.html", "parts.html", "rules.html"):
        environment().get_template(name)
    markup.environment().get_template("tree.svg")
    Match.of(parse_request("pattern { X -> Y }"), Graph(None, False)).select({"one": 1}).sql(
        "duckdb"
    )


def _listening(workbench: Workbench, host: str, port: int | None) -> wsgi.Server:
    place = (host, USUAL_PORT if port is None else port)
    server = wsgi.Server(place, create_app(workbench), _THREADS, request_queue_size=128)
    server.max_request_header_size = 1 << 18
    if workbench.is_public:
        # The server would read a body to its end, even to refuse it.
        server.max_request_body_size = 1 << 16
    try:
        server.prepare()
    except OSError as error:
        if port is None:
            return _listening(workbench, host, 0)
        if str(errno.EADDRINUSE) in str(error):
            raise CorpusdbError(f"Port {port} is in use. Choose another --port.") from None
        raise CorpusdbError(f"Cannot listen on {host}, port {port}: {error}") from None
    return server

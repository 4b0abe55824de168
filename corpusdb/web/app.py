"""The application: its pages, and how each is run, waited for and cancelled."""

import time
from collections.abc import Callable
from functools import partial, wraps
from importlib import import_module
from importlib.resources import files
from pkgutil import iter_modules
from typing import Any

from flask import Flask, abort, jsonify, redirect, request
from werkzeug import Response
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from corpusdb.cancellation import Cancellation
from corpusdb.errors import CorpusdbError
from corpusdb.query.requests import without_files
from corpusdb.web import safety, views
from corpusdb.web.jobs import Job
from corpusdb.web.pages import Page, is_browser, message_of, status_of
from corpusdb.web.workbench import PUBLIC_SECONDS, UPLOAD_BYTES, UPLOAD_FILES, Workbench, bench

# A page that takes longer gives way to its progress.
PATIENCE_SECONDS = 1.0
_SHARED_FILES = ("base.css", "report.js")


def create_app(workbench: Workbench) -> Flask:
    app = Flask("corpusdb.web")
    app.extensions["workbench"] = workbench
    app.config.update(MAX_CONTENT_LENGTH=UPLOAD_BYTES, MAX_FORM_PARTS=UPLOAD_FILES + 20)
    app.before_request(safety.admit)
    app.after_request(safety.protect)
    app.register_error_handler(Exception, partial(_failure, app))
    for module in iter_modules(views.__path__):
        app.register_blueprint(import_module(f"{views.__name__}.{module.name}").pages)
    for name, view in app.view_functions.items():
        if name != "static":
            app.view_functions[name] = _as_job(app, view)
    app.add_url_rule("/jobs/<id>", view_func=_job_page)
    app.add_url_rule("/jobs/<id>/progress", view_func=_progress)
    app.add_url_rule("/jobs/<id>/cancel", view_func=_cancel, methods=["POST"])
    app.add_url_rule(f"/shared/<any{_SHARED_FILES}:name>", view_func=_shared)
    return app


def _as_job(app: Flask, view: Callable[..., Any]) -> Callable[..., Response]:
    @wraps(view)
    def run(**parts: str) -> Response:
        def work() -> Response:
            try:
                with without_files():
                    return app.make_response(view(**parts))
            except Exception as error:
                return _failure(app, error)

        if bench().is_public:
            with Cancellation(PUBLIC_SECONDS):
                return work()
        jobs, is_read = bench().jobs, request.method != "POST"
        is_watched = is_browser()
        address = request.full_path if is_read and is_watched else None
        job = (address and jobs.reading(address)) or jobs.add(Job(_detached(app, work), address))
        has_ended = job.wait(PATIENCE_SECONDS if is_watched else None)
        if is_watched and not is_read:
            return redirect(f"/jobs/{job.id}", 303)
        # A file can be sent only once, and a second click may have waited for the same.
        if has_ended and not jobs.forget(job) and "_format" in request.args:
            return run(**parts)
        return _answer(job)

    return run


def _detached(app: Flask, work: Callable[[], Response]) -> Callable[[], Response]:
    """With a request of its own, whose form and files outlive the one that came."""
    context = app.request_context(dict(request.environ))
    # The body must be read now, while its connection is ours.
    _ = context.request.get_data() if request.is_json else context.request.files

    def run() -> Response:
        with context:
            return work()

    return run


def _answer(job: Job) -> Response:
    if job.response is None:
        response = Page("waiting.html", job=job).respond()
        response.status_code, response.headers["Cache-Control"] = 202, "no-store"
        return response
    return job.response


def _job(id: str) -> Job:
    return bench().jobs.get(id) or abort(404, "That work has ended. What it stored is kept.")


def _job_page(id: str) -> Response:
    return _answer(_job(id))


def _progress(id: str) -> Response:
    if not (job := bench().jobs.get(id)) or job.wait(0.4):
        return jsonify(ended=True)
    seconds = round(time.monotonic() - job.started)
    return jsonify(ended=False, description=job.description, share=job.share, seconds=seconds)


def _cancel(id: str) -> Response:
    job = _job(id)
    job.cancellation.cancel()
    job.wait(5)
    return redirect(job.address or f"/jobs/{id}", 303)


def _shared(name: str) -> Response:
    """The report's own files."""
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    response = Response((files("corpusdb.render") / "templates" / name).read_bytes(), mimetype=kind)
    response.add_etag()
    return response.make_conditional(request)


def _failure(app: Flask, error: Exception) -> Response:
    if isinstance(error, RequestEntityTooLarge):
        limits = f"{UPLOAD_BYTES // 10**9} GB and {UPLOAD_FILES} files"
        status, message = 413, f"An upload takes at most {limits}. `corpusdb load` has no limit."
    elif isinstance(error, HTTPException):
        status, message = error.code or 500, error.description or ""
    elif isinstance(error, CorpusdbError | OSError):
        status, message = status_of(error), message_of(error)
    else:
        app.logger.error("%s failed", request.path, exc_info=error)
        status, message = 500, "corpusdb has a bug. The terminal where it runs says where."
    if request.path.startswith("/api/"):
        return app.make_response((jsonify(error=message), status))
    # Without the token, not even the stylesheets would be sent.
    page = Page(
        "refused.html" if isinstance(error, safety.Unwelcome) else "failure.html", error=message
    )
    page.status = status
    return page.respond()

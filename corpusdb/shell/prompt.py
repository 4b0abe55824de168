"""The prompt: editing, history and completion in a terminal."""

import os
import re
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.completion import (
    CompleteEvent,
    Completer,
    Completion,
    get_common_complete_suffix,
)
from prompt_toolkit.document import Document
from prompt_toolkit.enums import DEFAULT_BUFFER
from prompt_toolkit.filters import has_focus
from prompt_toolkit.formatted_text import StyleAndTextTuples, fragment_list_width
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.output import create_output
from prompt_toolkit.output.vt100 import Vt100_Output

from corpusdb.formats.delimited import inert
from corpusdb.render.output import say
from corpusdb.shell.completion import complete
from corpusdb.shell.highlight import STYLE, Highlighter
from corpusdb.shell.session import Shell
from corpusdb.shell.statements import begins_filter, split
from corpusdb.shell.vocabulary import Cache

MOST_SUGGESTIONS = 300


def converse(shell: Shell) -> None:
    """Read and run statements until Ctrl-D."""
    say(f"Database: {shell.path}. Type SQL, a Grew request or .help. Ctrl-D leaves.")
    if shell.path != ":memory:" and not os.path.exists(os.path.expanduser(shell.path)):
        say("It does not exist yet. Start it with .demo or .load PATH.")
    cache = Cache(shell)
    completer = _Completer(shell, cache)
    output = create_output(always_prefer_tty=True)
    if isinstance(output, Vt100_Output):
        # Nothing here needs the cursor's position, and some terminals never report it.
        output.enable_cpr = False
    session: PromptSession[str] = PromptSession(
        lambda: _message(shell),
        multiline=True,
        prompt_continuation=lambda width, _, wrapped: "" if wrapped else "… ".rjust(width),
        history=_history(),
        auto_suggest=AutoSuggestFromHistory(),
        completer=completer,
        complete_in_thread=True,
        reserve_space_for_menu=6,
        lexer=Highlighter(),
        style=STYLE,
        include_default_pygments_style=False,
        key_bindings=_keys(completer),
        enable_open_in_editor=True,
        enable_suspend=True,
        output=output,
    )
    # The first query's imports are made while the user types it.
    importer = threading.Thread(target=_import_the_compiler)
    session.app.after_render += lambda _: importer.start() if importer.ident is None else None
    while True:
        try:
            text = session.prompt()
            with cache.busy:
                importer.join()
                _run(shell, cache, text)
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


def _import_the_compiler() -> None:
    import corpusdb.analyses.count  # noqa: F401
    from corpusdb.request import build, parser

    parser.parse_request("")
    build.to_sql(build.value(1))


def _run(shell: Shell, cache: Cache, text: str) -> None:
    finished, begun = split(text)
    statements = [*finished, begun] if begun else finished
    for index, statement in enumerate(statements, 1):
        is_query = statement.kind == "request" or statement.text.lower().startswith("select")
        cache.changes += not is_query and not statement.text.startswith((".show", ".tree"))
        if shell.execute(statement):
            if index < len(statements):
                say("The statements after this one were not run.")
            return


def _message(shell: Shell) -> StyleAndTextTuples:
    """The corpora in use, and a star while a transaction is open."""
    corpora = inert(" ".join(shell.corpora))
    name: StyleAndTextTuples = [("class:corpus", corpora)]
    if not corpora:
        name = [("class:prompt", "corpusdb")]
    elif fragment_list_width(name) > 30:
        name = [("class:corpus", f"{corpora[:29]}…")]
    return [*name, ("class:prompt", "*> " if shell.in_transaction else "> ")]


def _keys(completer: Completer) -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter", filter=has_focus(DEFAULT_BUFFER))
    def _(event: KeyPressEvent) -> None:
        buffer, begun = event.current_buffer, split(event.current_buffer.text)[1]
        if buffer.complete_state and buffer.complete_state.current_completion:
            buffer.complete_state = None
            if begun:
                return
        # Some terminals deliver a paste as keys, so the next line may be waiting already.
        waiting = "".join(key.data for key in event.key_processor.input_queue)
        # An empty line is the way out for someone who has forgotten the semicolon.
        insists = re.search(r"\n *\Z", buffer.document.text_before_cursor) and not waiting
        if begun and begun.kind == "sql" and insists and buffer.document.is_cursor_at_the_end:
            buffer.validate_and_handle()
        elif begun or begins_filter(waiting):
            buffer.newline(copy_margin=not waiting)
        else:
            buffer.validate_and_handle()

    @keys.add("tab", filter=has_focus(DEFAULT_BUFFER))
    def _(event: KeyPressEvent) -> None:
        # The default drops a Tab that comes while the menu is still being filled.
        buffer, menu = event.current_buffer, event.current_buffer.complete_state
        if menu and menu.current_completion:
            buffer.complete_next()
            return
        if not buffer.document.current_line_before_cursor.strip() and buffer.text:
            buffer.insert_text("  ")
            return
        asked = CompleteEvent(completion_requested=True)
        found = list(completer.get_completions(buffer.document, asked))
        if len(found) == 1:
            buffer.apply_completion(found[0])
        elif common := get_common_complete_suffix(buffer.document, found):
            buffer.insert_text(common)
        elif menu and menu.completions:
            buffer.complete_next()
        elif found:
            buffer.start_completion()

    @keys.add("escape", "enter", filter=has_focus(DEFAULT_BUFFER))
    def _(event: KeyPressEvent) -> None:
        event.current_buffer.newline()

    return keys


class _Completer(Completer):
    def __init__(self, shell: Shell, cache: Cache) -> None:
        self.shell, self.cache = shell, cache

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        before = document.text_before_cursor
        vocabulary = self.cache.get()
        # Unasked, the menu stays shut between words.
        if not event.completion_requested and not before[-1:].strip():
            return
        found = complete(before, document.text_after_cursor, vocabulary, self.shell.commands)
        for text, replaces, about in found[:MOST_SUGGESTIONS]:
            yield Completion(text, -replaces, inert(text), inert(about))


def _history() -> History:
    """Kept in a file that only its owner can read, since requests quote the data."""
    state = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
    path = Path(os.environ.get("CORPUSDB_HISTORY") or Path(state, "corpusdb", "history"))
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))
        if path.is_file():
            path.chmod(0o600)
            return FileHistory(path)
    return InMemoryHistory()

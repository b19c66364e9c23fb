"""Reading lines at a terminal, with history and completion."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory

from synth.lang.parse import scheme_of
from synth.lang.types import show_scheme
from synth.query import warm_up
from synth.repl.session import COMMANDS, Session

_TYPES = ("Int", "Double", "Char", "Bool", "String", "Maybe", "Either", "Map", "Set", "Json")


class Names(Completer):
    """Commands, types, and the library's names with their types, skills included."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        before = document.text_before_cursor.lstrip()
        if before.startswith(":") and " " not in before:
            stem, meanings = before, {name: effect for name, (_, effect) in COMMANDS.items()}
        else:
            stem = re.split(r"[^\w']", before)[-1]
            meanings = dict.fromkeys(_TYPES, "a type") | {
                name: show_scheme(scheme_of(overloads[0]))
                for name, overloads in self._session.library.names.items()
                if name[0].isalpha() and name.startswith(stem)
            }
        for name in sorted(meanings):
            if name.startswith(stem):
                yield Completion(name, -len(stem), display_meta=meanings[name])


def converse(session: Session, history: Path) -> None:
    prompt: PromptSession[str] = PromptSession(
        [("bold ansimagenta", "synth> ")],
        history=_history(history, session),
        completer=Names(session),
        complete_while_typing=False,
        auto_suggest=AutoSuggestFromHistory(),
    )
    warm_up(session.library)
    session.note('Type a predicate such as f "abcde" 2 == "de", a type or an expression; or :help')
    while not session.finished:
        with suppress(KeyboardInterrupt):  # at the prompt, or pressed twice
            _take_turn(prompt, session)


def _take_turn(prompt: PromptSession[str], session: Session) -> None:
    try:
        line = prompt.prompt()
    except EOFError:
        line = ":quit"
    try:
        session.enter(line)
    except KeyboardInterrupt:
        session.note("\ninterrupted", "yellow")
    if session.finished and session.unsaved:
        session.finished = session.unsaved = False
        session.note("the learned skills are not saved: :save FILE, or quit again", "yellow")


def _history(path: Path, session: Session) -> History:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(0o600)  # examples are often private data
        path.open("a").close()
    except OSError as error:
        session.note(f"history is not kept: cannot write {path}: {error.strerror}")
        return InMemoryHistory()
    return FileHistory(path)

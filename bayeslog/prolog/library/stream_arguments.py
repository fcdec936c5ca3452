"""Kinds of argument that name a stream or a file, and the errors of using a file."""

import errno
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, TypeAlias

from bayeslog.files import InputError
from bayeslog.prolog.database.declarations import Function, builtin
from bayeslog.prolog.library.arguments import to_text
from bayeslog.prolog.loader.paths import file_name
from bayeslog.prolog.machine.flags import is_strict
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.streams.input_stream import InputStream
from bayeslog.prolog.streams.output_stream import OutputStream
from bayeslog.prolog.streams.stream import Stream, StreamError
from bayeslog.prolog.terms.errors import (
    Thrown,
    domain_error,
    existence_error,
    instantiation_error,
    permission_error,
    resource_error,
)
from bayeslog.prolog.terms.types import CONS, Term, Var, deref, is_compound

# In the place of a stream's term, this means the current input or output.
CURRENT = None

_STANDARD_NAMES = {"stdin": "user_input", "stdout": "user_output", "stderr": "user_error"}


def _number_of(term: Term) -> int:
    """N if the term is `'$stream'(N)`, and otherwise -1."""
    if type(term) is tuple and len(term) == 2 and term[0] == "$stream":
        number = term[1] if type(term[1]) is int else deref(term[1])
        return number if type(number) is int else -1
    return -1


def is_stream_term(term: Term) -> bool:
    return _number_of(term) >= 0


def find_stream(m: Machine, term: Term) -> Stream | None:
    """The open stream that a term or alias names."""
    streams = m.engine.streams
    if type(term) is not str:
        return streams.by_number.get(_number_of(term))
    if term in streams.aliases:
        return streams.aliases[term]
    if term in _STANDARD_NAMES:
        return streams.aliases[_STANDARD_NAMES[term]]
    return {"current_input": streams.input, "current_output": streams.output}.get(term)


def to_stream(m: Machine, term: Term) -> Stream:
    if stream := find_stream(m, term):
        return stream
    if type(term) is Var:
        raise instantiation_error()
    if type(term) is str or is_stream_term(term):
        raise existence_error("stream", term)
    raise domain_error("stream_or_alias", term)


def to_input(m: Machine, term: Term) -> InputStream:
    if term is CURRENT:
        return m.engine.streams.input
    stream = to_stream(m, "user_input" if type(term) is str and term == "user" else term)
    if not isinstance(stream, InputStream):
        raise permission_error("input", "stream", term, "it is open for writing")
    return stream


def to_output(m: Machine, term: Term) -> OutputStream:
    if term is CURRENT:
        return m.engine.streams.output
    stream = to_stream(m, "user_output" if type(term) is str and term == "user" else term)
    if not isinstance(stream, OutputStream):
        raise permission_error("output", "stream", term, "it is open for reading")
    return stream


def to_text_input(m: Machine, term: Term) -> InputStream:
    stream = to_input(m, term)
    if stream.is_binary and is_strict(m.engine.flags):
        raise _wrong_type("input", stream, term)
    return stream


def to_text_output(m: Machine, term: Term) -> OutputStream:
    stream = m.engine.streams.output if term is CURRENT else to_output(m, term)
    if stream.is_binary and is_strict(m.engine.flags):
        raise _wrong_type("output", stream, term)
    return stream


def to_binary_input(m: Machine, term: Term) -> InputStream:
    stream = to_input(m, term)
    if not stream.is_binary:
        raise _wrong_type("input", stream, term)
    return stream


def to_binary_output(m: Machine, term: Term) -> OutputStream:
    stream = to_output(m, term)
    if not stream.is_binary:
        raise _wrong_type("output", stream, term)
    return stream


def _wrong_type(action: str, stream: Stream, term: Term) -> Thrown:
    kind, wanted = ("binary", "text") if stream.is_binary else ("text", "binary")
    culprit = stream.term if term is CURRENT else term
    return permission_error(action, f"{kind}_stream", culprit, f"open it with type({wanted})")


def stream_builtin(mode_line: str, *, iso: bool = False) -> Callable[[Function], Function]:
    """Declare a predicate whose first argument is `+Stream`, and its twin on the current stream.

    The function checks its other arguments itself.
    """

    def declare(function: Function) -> Function:
        (to_kind,) = function.__annotations__["stream"].__metadata__

        def on_current(m: Machine, *args: Term) -> Any:
            return function(m, to_kind(m, CURRENT), *args)

        on_current.__doc__, on_current.__module__ = function.__doc__, function.__module__
        builtin(mode_line.replace("+Stream, ", "").replace("(+Stream)", ""), iso=iso)(on_current)
        return builtin(mode_line, iso=iso)(function)

    return declare


def to_path(term: Term) -> str:
    """A file's name, with `~` for the home folder."""
    name = to_text(term) if is_compound(term, CONS, 2) else file_name(term)
    if "\0" in name:
        raise domain_error("source_sink", term)
    return os.path.expanduser(name)  # noqa: PTH111 (Path's raises)


def to_file(m: Machine, term: Term) -> str:
    """A name under which the process finds the file that the session means."""
    return located(m, to_path(term))


def located(m: Machine, name: str) -> str:
    folder = m.engine.folder
    return os.path.join(folder, name) if name and folder.parts else name  # noqa: PTH118 (keeps a final /)


@contextmanager
def file_errors(action: str, kind: str, path: str) -> Iterator[None]:
    """Turn a failure to use a file into a Prolog error."""
    try:
        yield
    except (FileNotFoundError, NotADirectoryError):
        advice = None if Path(path).is_absolute() else f"the working folder is {_working_folder()}"
        raise existence_error(kind, path, advice) from None
    except OSError as cause:
        if cause.errno == errno.EMFILE:
            raise resource_error("max_files", "close the streams that are done with") from None
        raise permission_error(action, kind, path, cause.strerror) from None
    except InputError as cause:
        raise StreamError(action, path, str(cause)) from None
    except UnicodeError as cause:
        raise StreamError(action, path, f"{path}: {cause}") from None


def _working_folder() -> str:
    try:
        return str(Path.cwd())
    except OSError:
        return "gone"


AnyStream: TypeAlias = Annotated[Stream, to_stream]
Input: TypeAlias = Annotated[InputStream, to_input]
Output: TypeAlias = Annotated[OutputStream, to_output]
TextInput: TypeAlias = Annotated[InputStream, to_text_input]
TextOutput: TypeAlias = Annotated[OutputStream, to_text_output]
BinaryInput: TypeAlias = Annotated[InputStream, to_binary_input]
BinaryOutput: TypeAlias = Annotated[OutputStream, to_binary_output]
FileName: TypeAlias = Annotated[str, to_file]

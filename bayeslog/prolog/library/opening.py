"""Makes a stream of a file."""

import os
from pathlib import Path

from bayeslog.files import LEGACY, encoding_of, read_text
from bayeslog.prolog.library.options import Options
from bayeslog.prolog.library.stream_arguments import file_errors
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.streams.input_stream import InputStream
from bayeslog.prolog.streams.output_stream import OutputStream
from bayeslog.prolog.streams.streams import SomeStream
from bayeslog.prolog.terms.types import NIL

CODECS = {
    "utf8": "utf-8",
    "text": "utf-8",
    "ascii": "ascii",
    "octet": "latin-1",
    "iso_latin_1": "latin-1",
    "unicode_be": "utf-16-be",
    "unicode_le": "utf-16-le",
    "utf16be": "utf-16-be",
    "utf16le": "utf-16-le",
    "UTF-8": "utf-8",
    "ISO-8859-1": "latin-1",
    # Every name that a Read line can give, and others in common use.
    **{name: name for name in (*LEGACY, "mac_roman", "mac-roman", "cp874")},
    **{f"cp{page}": f"cp{page}" for page in range(1250, 1259)},
    **{name: name for name in ("gbk", "big5", "shift_jis", "euc_jp", "euc_kr", "koi8_r")},
}
EOF_ACTIONS = ("eof_code", "error", "reset")
NO_OPTIONS = Options(NIL, "stream_option")

_SAMPLE_BYTES = 1 << 16


def open_input(m: Machine, name: str, options: Options = NO_OPTIONS) -> InputStream:
    """A file is read whole. A device or pipe is read line by line."""
    path, (is_binary, codec) = Path(name), _format(options)
    newline = "" if is_binary else None
    with file_errors("open", "source_sink", name):
        if not path.is_file():
            stream = InputStream(path.open(encoding=codec or "utf-8", newline=newline))
            return _described(stream, name, options)
        m.engine.limits.reserve(2 * path.stat().st_size)
        if codec is None:
            text = read_text(path)
        else:
            with path.open(encoding=codec, newline=newline) as file:
                text = file.read().removeprefix("\ufeff")
    stream = InputStream(text=text)
    stream.can_reposition = True
    return _described(stream, name, options)


def open_output(name: str, mode: str, options: Options = NO_OPTIONS) -> OutputStream:
    """The modes are `write`, `append` and `update`, which writes over the file from its start."""
    path, (is_binary, codec) = Path(name), _format(options)
    starts_with_mark = options.flag("bom") and mode == "write" and not is_binary
    with file_errors("open", "source_sink", name):
        file = open(  # noqa: SIM115 (the program closes it)
            name,
            "a" if mode == "append" else "w",
            encoding=codec or ("utf-8" if mode == "write" else _codec_so_far(path)),
            newline="" if is_binary else None,
            opener=_without_truncating if mode == "update" else None,
        )
    stream = OutputStream(file, mode)
    stream.can_reposition = mode != "append" and file.seekable()
    if starts_with_mark and file.encoding.startswith("utf"):
        file.write("\ufeff")
    return _described(stream, name, options)


def _format(options: Options) -> tuple[bool, str | None]:
    """Whether the stream is binary, and its codec if that is settled. Checks the other options."""
    options.atom("eof_action", "", EOF_ACTIONS)
    is_binary = options.atom("type", "text", ("text", "binary")) == "binary"
    return is_binary, CODECS.get("octet" if is_binary else options.atom("encoding", "", CODECS))


def _described(stream: SomeStream, name: str, options: Options) -> SomeStream:
    stream.file_name = name
    stream.is_binary = _format(options)[0]
    stream.encoding = "octet" if stream.is_binary else options.atom("encoding", "utf8")
    stream.eof_action = options.atom("eof_action", stream.eof_action)
    return stream


def _codec_so_far(path: Path) -> str:
    """Text that is added to a file must be encoded like the text that is there."""
    if not path.is_file() or not os.access(path, os.R_OK):
        return "utf-8"
    with path.open("rb") as file:
        start = b"".join(file.readlines(_SAMPLE_BYTES))
    is_ascii = start.isascii() and b"\0" not in start  # UTF-16 pads its letters with NUL.
    return "utf-8" if is_ascii else encoding_of(start, str(path))


def _without_truncating(name: str, flags: int) -> int:
    return os.open(name, flags & ~os.O_TRUNC, 0o666)

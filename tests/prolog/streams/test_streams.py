import errno
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayeslog.files import InputError
from bayeslog.lab.boot import new_engine
from bayeslog.prolog.machine.queries import succeeds
from bayeslog.prolog.streams.input_stream import InputStream
from bayeslog.prolog.streams.output_stream import OutputStream
from bayeslog.prolog.streams.streams import Streams


class Keyboard:
    def __init__(self, *lines, is_terminal=False):
        self.lines = list(lines)
        self.isatty = lambda: is_terminal

    def readline(self):
        return self.lines.pop(0)


class Screen:
    """Shows text only once it is flushed."""

    def __init__(self):
        self.waiting = self.shown = ""

    def write(self, text):
        self.waiting += text

    def flush(self):
        self.shown, self.waiting = self.shown + self.waiting, ""


class Failing(Screen):
    def __init__(self, error):
        super().__init__()
        self.error = error

    def flush(self):
        raise self.error

    close = flush


def run(streams, goal):
    engine = new_engine(streams)
    return succeeds(engine, engine.reader.parse(goal).term)


def test_standard_streams_follow_sys_at_the_time_of_use(monkeypatch):
    streams = Streams()
    monkeypatch.setattr("sys.stdin", io.StringIO("hello.\n"))
    monkeypatch.setattr("sys.stdout", output := io.StringIO())
    assert run(streams, "read(X), write(X)")
    assert output.getvalue() == "hello"


def test_no_more_lines_are_read_than_a_clause_needs():
    keyboard = Keyboard("% first.\n", "a('x.\n", "y'). b(\n", "1.5).\n", "unread.\n")
    reader = Streams(keyboard, Screen()).user_input
    assert reader.read_clause_text() == "% first.\na('x.\ny')."
    assert reader.read_clause_text() == " b(\n1.5)."
    assert keyboard.lines == ["unread.\n"]


def test_queries_and_the_program_share_standard_input():
    streams = Streams(io.StringIO("first. % ask\r\nSam\r\n20. second.\nlast"), Screen())
    assert streams.user_input.read_clause_text() == "first."
    assert run(streams, 'read_line_to_string(user_input, "Sam"), read(20)')
    texts = [streams.user_input.read_clause_text() for _ in range(3)]
    assert texts == [" second.", "last", None]


def test_output_is_shown_before_input_is_read():
    screen = Screen()
    assert run(Streams(Keyboard("a.\n"), screen), "write('Name? '), read(a)")
    assert screen.shown == "Name? "


def test_output_is_shown_before_a_message():
    screen = Screen()
    streams = Streams(None, screen, io.StringIO())
    streams.write("partial")
    streams.tell_user("Error\n")
    assert screen.shown == "partial"


def test_a_terminal_is_prompted_and_gives_more_after_its_end():
    screen = Screen()
    streams = Streams(Keyboard("", "a.\n", is_terminal=True), screen)
    assert run(streams, "read(end_of_file), nl, prompt(_, '> '), read(a)")
    assert screen.shown == "|: \n> "
    assert streams.user_output.column == 0


def test_redirecting_keeps_the_column_and_the_unread_input():
    outer, inner = io.StringIO(), io.StringIO()
    streams = Streams(io.StringIO("a. b.\n"), outer)
    assert run(streams, "read(a), write(abc)")
    with streams.redirect(stdin=io.StringIO("c.\n"), stdout=inner):
        assert run(streams, 'read(c), format("~tx~3|")')
    assert run(streams, 'read(b), format("~ty~5|")')
    assert (outer.getvalue(), inner.getvalue()) == ("abc y", "  x")


def test_files_left_open_are_written_when_all_are_closed(tmp_path):
    screen, file = io.StringIO(), tmp_path / "left.txt"
    streams = Streams(None, screen)
    assert run(streams, f"tell('{file.as_posix()}'), write(kept)")
    streams.reset_current()
    streams.write("back")
    streams.close_all()
    assert (file.read_text(), screen.getvalue()) == ("kept", "back")


def test_a_full_disk_is_a_prolog_error():
    streams = Streams(None, Failing(OSError(errno.ENOSPC, "No space left")))
    assert run(streams, "catch((flush_output, fail), error(io_error(write, _), _), true)")


def test_a_file_that_cannot_be_closed_does_not_lose_the_others():
    screen = Screen()
    streams = Streams(None, screen)
    streams.add(OutputStream(Failing(OSError(errno.ENOSPC, "No space left")))).file_name = "a.txt"
    later = streams.add(OutputStream(io.StringIO()))
    streams.write("shown")
    with pytest.raises(InputError, match=r"cannot write a\.txt: No space left"):
        streams.close_all()
    assert later.file.closed
    assert screen.shown == "shown"


def test_a_closed_pipe_passes_every_catch():
    with pytest.raises(BrokenPipeError):
        run(Streams(None, Failing(BrokenPipeError())), "catch(flush_output, _, true)")


def test_a_character_that_the_screen_lacks_is_escaped():
    screen = io.TextIOWrapper(io.BytesIO(), encoding="cp1252")
    assert run(Streams(None, screen), "write('éλ'), flush_output")
    assert screen.buffer.getvalue() == b"\xe9\\u03bb"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("ab,\n", max_size=20), st.lists(st.integers(0, 4), max_size=10))
def test_reading_by_lines_equals_reading_a_whole_text(text, choices):
    def transcript(stream):
        actions = (
            stream.peek,
            stream.read_character,
            lambda: stream.read(3),
            lambda: stream.read_until(","),
            lambda: stream.read_until(",\n"),
        )
        return [(actions[choice](), stream.position()) for choice in choices]

    assert transcript(InputStream(io.StringIO(text))) == transcript(InputStream(text=text))

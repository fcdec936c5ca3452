"""The prompt, driven through a real terminal."""

import os
import re
import subprocess
import sys

import pytest

pexpect = pytest.importorskip("pexpect")
pytestmark = pytest.mark.skipif(os.name == "nt", reason="pexpect needs a POSIX terminal")

ESCAPE = re.compile(r"\x1b\[[0-9;?]*[ ]?[A-Za-z]|\r")
COLOUR = re.compile(r"\x1b\[(?:\d+;)*(?:[349][0-8]|10[0-7])(?:;\d+)*m")
WHERE_IS_THE_CURSOR = "\x1b[6n"
EDITOR_STARTS = "\x1b[?2004h"
CTRL_C, CTRL_D, CTRL_R, UP, RIGHT = "\x03", "\x04", "\x12", "\x1b[A", "\x1b[C"


class Console:
    def __init__(self, folder, *arguments, **environment):
        home = {"HOME": str(folder), "XDG_STATE_HOME": str(folder / "state")}
        inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
        self.child = pexpect.spawn(
            sys.executable,
            ["-m", "bayeslog", *arguments],
            cwd=folder,
            env={**inherited, "TERM": "xterm", **home, **environment},
            encoding="utf-8",
            dimensions=(40, 120),
            timeout=60,
        )
        self.child.delaybeforesend = None
        self.everything = self.unread = ""

    def wait_for(self, text):
        """What was shown up to this text, without escape codes."""
        pattern = re.compile(f"(?:{ESCAPE.pattern})*".join(map(re.escape, text)))
        while not (found := pattern.search(self.unread)):
            self._read()
        shown, self.unread = self.unread[: found.end()], self.unread[found.end() :]
        return ESCAPE.sub("", shown)

    def ready(self):
        return self.wait_for(EDITOR_STARTS)

    def type(self, keys, until):
        self.child.send(keys)
        return self.wait_for(until)

    def ask(self, keys):
        """Type, press Enter, and give what was shown up to the next prompt."""
        return self.type(f"{keys}\r", EDITOR_STARTS)

    def paste(self, text):
        return self.ask(f"\x1b[200~{text}\x1b[201~")

    def leave(self, keys=CTRL_D):
        self.child.send(keys)
        with pytest.raises(pexpect.EOF):
            self.wait_for("this is never shown")
        return self.child.wait()

    def _read(self):
        try:
            chunk = self.child.read_nonblocking(65536)
        except pexpect.TIMEOUT:
            pytest.fail(f"the screen stopped at: {ESCAPE.sub('', self.unread)!r}")
        asked = self.everything.count(WHERE_IS_THE_CURSOR)
        self.everything += chunk
        self.unread += chunk
        self.child.send("\x1b[5;1R" * (self.everything.count(WHERE_IS_THE_CURSOR) - asked))


@pytest.fixture
def start(tmp_path):
    consoles = []

    def start_console(*arguments, **environment):
        consoles.append(Console(tmp_path, *arguments, **environment))
        return consoles[-1]

    yield start_console
    for console in consoles:
        console.child.close(force=True)
        assert "Traceback" not in console.everything


@pytest.fixture(scope="module")
def console(tmp_path_factory):
    """Shared, as it is slow to start. Each test leaves it at its prompt."""
    console = Console(tmp_path_factory.mktemp("prompt"), "loandata")
    try:
        console.ready()
        yield console
        assert console.leave() == 0
    finally:
        console.child.close(force=True)
    assert "Traceback" not in console.everything


def test_answers_one_at_a_time(console):
    console.type("member(X, [a, b, c]).\r", "X = a   ; for more")
    console.type(";", " ;\nX = b   ; for more")
    console.type(" ", " ;\nX = c\nYes\n")
    console.ready()
    console.type("member(X, [a, b]), X \\= b.\r", "for more")
    console.type(";", " ;\nNo\n")
    console.ready()
    for key in ("\r", CTRL_C):
        console.type("member(X, [a, b]).\r", "for more")
        assert "X = b" not in console.type(key, "\nYes\n") + console.ready()
    console.type("member(X, [a, b]).\r", "for more")
    console.type("succ(1, Y).\r", "Y = 2\nYes")
    console.ready()


def test_a_query_goes_on_until_the_reader_says_it_has_ended(console):
    assert "X = 'a. b'\nY = 1.5\nYes" in console.ask("X = 'a. b',\rY = 1.5 % not yet.\r.")
    console.type("X is 6 * 7\r", "full stop")
    assert "X = 42\nYes" in console.ask("")
    console.type("X = 'it\r", "' is not closed")
    assert "syntax error" in console.ask("")


def test_a_pasted_handout_runs_query_by_query(console):
    shown = console.paste("?- member(X, [a, b]).\nX = a\nYes\n\n?- Y is 6 * 7.\nY = 0\nYes\n")
    assert re.search(r"\]\)\.\nX = a\nYes\n\n\?- Y is 6 \* 7\.\nY = 42\nYes\n", shown)
    assert "Error" not in shown
    assert "X = 5\nYes" in console.paste("[user].\nfive(5).\nend_of_file.\nfive(X).")


def test_a_pasted_answer_is_never_run_and_gives_its_query_the_input(console):
    shown = console.paste(
        "?- [user].\n|: six(6).\n|: end_of_file.\nYes\n\n"
        "?- portray_clause(abort).\nabort.\nYes\n\n"
        "?- write('Times? '), read(N), six(S), X is N * S.\nTimes? |: 7.\nYes\n\n"
        "?- read(N), X is N * N.\n9.\nYes\n"
    )
    assert "X = 42\nYes" in shown
    assert "X = 81\nYes" in shown
    assert "Error" not in shown


def test_ctrl_c_stops_a_query_and_keeps_the_examples(console):
    console.type("retract(example(1, _, _)), X is 6 * 7, writeln(X), repeat, fail.\r", "42\n")
    console.type(CTRL_C, "interrupted")
    console.ready()
    console.type(f"half typed{CTRL_C}", "to leave")
    console.ready()
    assert "N = 12\nYes" in console.ask("findall(_, example(_, _, _), _L), length(_L, N).")


def test_the_prompt_outlasts_runaway_programs_and_typed_rules(console):
    assert "[user]" in console.ask("p :- p, q.")
    console.paste("[user].\np :- p, q.\nspin :- spin.\nend_of_file.")
    console.ask("set_prolog_flag(stack_limit, 30000000).")
    assert re.search("Error: .*p/0", console.ask("p."))
    console.type("X is 6 * 7, writeln(X), spin.\r", "42\n")
    console.type(CTRL_C, "interrupted")
    console.ready()
    assert "C = approve\nYes" in console.ask("?- bayes([emp=yes], C).")
    console.ask("set_prolog_flag(stack_limit, 1000000000).")


def test_programs_read_from_the_keyboard(console):
    console.ask("write('Name? '), read(X).")
    console.wait_for("Name?")
    console.ask("bob(")
    assert "X = bob(1)\nYes" in console.ask("1).")
    console.ask("get_char(C).")
    assert "C = x\nYes" in console.ask("xyz")
    console.ask("read(X).")
    assert "X = end_of_file" in console.type(CTRL_D, EDITOR_STARTS)
    console.ask("read(X).")
    assert "interrupted" in console.type(CTRL_C, EDITOR_STARTS)
    console.ask("[user].")
    console.ask("double(X, Y) :-")
    console.ask("Y is 2 * X.")
    assert "Yes" in console.type(CTRL_D, EDITOR_STARTS)
    assert "Y = 42\nYes" in console.ask("double(21, Y).")


def test_the_tracer_waits_for_a_key_at_each_port(console):
    console.ask("assertz((p(X) :- succ(1, X))).")
    console.ask("trace.")
    console.wait_for("[trace] ?-")
    console.type("p(X).\r", "Call: (1) p(_1)   Enter")
    console.type("\r", "? creep\n   Call: (2) succ(1, _1)   Enter")
    console.type("h", "give up the query")
    console.wait_for("Call: (2) succ(1, _1)   Enter")
    console.type("g", "(1) p(_1)\n")
    console.wait_for("Enter")
    console.type("l", "? leap\nX = 2\nYes")
    console.ready()
    console.type("p(X).\r", "Enter: creep")
    console.type("s", "? skip\n   Exit: (1) p(2)   Enter")
    console.type("a", "aborted")
    console.ready()
    console.ask("notrace.")
    assert "Call" not in console.ask("p(X).")


def test_completion_and_the_status_line(console):
    console.wait_for("loandata.pl: 12 rows")
    console.type("class_pr\t", "class_prob")
    console.type("(rej\t", "ect")
    assert "P = 0.333333" in console.ask(", P).")


def test_the_prompt_names_the_module_that_it_is_in(console):
    console.ask("module(shapes).")
    console.wait_for("shapes: ?-")
    console.ask("module(user).")


def test_history_outlasts_the_session(start):
    first = start()
    first.ready()
    first.ask("X is 6 * 7.")
    first.ask("Y is 5 * 5.")
    assert first.leave("halt(3).\r") == 3
    second = start()
    second.ready()
    second.type("Y", "5.")
    assert "Y = 25" in second.ask(RIGHT)
    assert "X = 42" in second.ask(f"X{UP}")
    second.type(f"{CTRL_R}5 *", "Y is 5")
    assert "Y = 25" in second.ask("\r")
    assert COLOUR.search(second.everything)


def test_no_colour_and_no_folder_for_the_history(start, tmp_path):
    (tmp_path / "state").write_text("a file is in the way")
    console = start(NO_COLOR="1")
    console.ready()
    assert "X = 'A'\nYes" in console.ask("X = 'A'.")
    assert "Error:" in console.ask("nothing(1).")
    assert console.leave() == 0
    assert not COLOUR.search(console.everything)


def test_a_dumb_terminal_gets_no_escape_codes(start):
    console = start(TERM="dumb")
    console.wait_for("?- ")
    console.type("member(X, [a, b, c])\r", "full stop\n|  ")
    console.type(".\r", "X = a ? ")
    assert console.type(";\r", "X = b ? ") == ";\nX = b ? "
    assert console.type("\r", "?- ") == "\nYes\n\n?- "
    console.type("member(X, [a, b]).\r", "X = a ? ")
    console.type("Y is 6 * 7.\r", "Yes\n\n?- Y is 6 * 7.\nY = 42\nYes\n\n?- ")
    console.type("trace, succ(1, X).\r", "Call: (1) succ(1, _1) ? ")
    assert console.type("\r", " ? ") == "\n   Exit: (1) succ(1, 2) ? "
    console.type("n\r", "X = 2\nYes\n\n?- ")
    assert console.leave() == 0
    assert "\x1b" not in console.everything


def test_a_recorded_session_replays(start, tmp_path):
    console = start("--record", "session.txt")
    console.ready()
    console.type("member(X, [a, b, c]), write(X).\r", "for more")
    console.type(";", "for more")
    console.ask("")
    console.ask("nothing(1).")
    console.leave()
    assert "X = a ;\nb\nX = b\nYes" in (tmp_path / "session.txt").read_text()
    command = [sys.executable, "-m", "bayeslog", "replay", "--check", "session.txt"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0

import json
from pathlib import Path

import pytest

from bayeslog.frontends.cli import main
from bayeslog.frontends.transcript import runner

SCRIPTS = sorted((Path(__file__).parents[3] / "repl_scripts").glob("*.txt"))
HOMEWORK = "?- double(2, X).\nX = 4\nYes\n\n?- double(0, X).\nX = 0\nYes\n"
LAST_RULE = "double(N, X) :- X is 2 * N.\n"


@pytest.fixture
def replay(capsys, monkeypatch, tmp_path):
    """Runs the command in an empty folder. Gives its status, output and messages."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: (main(["replay", *arguments]), *capsys.readouterr())


def save(name, text, encoding="utf-8"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode(encoding))
    return name


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_a_bundled_script_replays_byte_for_byte(replay, script):
    assert replay(script.stem)[:2] == (0, script.read_bytes().decode())
    assert replay(script.stem, "--check")[0] == 0


def test_each_script_has_a_fresh_session(replay):
    script = save("s.txt", "?- assert(n(1)), findall(_X, n(_X), L).\nL = [1]\n")
    assert replay("--check", script, script)[:2] == (0, "s.txt: 1 of 1 answers match\n" * 2)


def test_files_are_found_beside_the_script(replay):
    save("lab/mine.pl", "p(1).")
    assert replay("--check", save("lab/s.txt", "?- ['c:/prolog/mine.pl'], p(X).\nX = 1\n"))[0] == 0


def test_a_difference_gives_1(replay):
    status, output, _ = replay("--check", save("s.txt", "?- true.\n\n?- X = 1.\nX = 2\n"))
    assert status == 1
    assert all(text in output for text in ("s.txt:3: ?- X = 1.", "line 4", "1 of 2"))


def test_a_script_without_queries_never_passes(replay):
    script = save("s.txt", "Only prose.\n")
    assert [replay(script, *mode)[0] for mode in ([], ["--check"], ["--json"])] == [2, 1, 1]
    assert "s.txt: there is no query to check" in replay(script)[2]
    assert "s.txt: there is no query to check" in replay(script, "--check")[1]


@pytest.mark.parametrize(
    "arguments", [["absent"], ["lab8", "--update"], ["lab8", "--load", "no.pl"]]
)
def test_a_missing_file_gives_2(replay, arguments):
    status, output, messages = replay(*arguments)
    assert (status, output) == (2, "")
    assert "there is no" in messages


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_update_keeps_the_prose_and_the_line_ends(replay, encoding):
    script = save("s.txt", "?- X = 1.\r\nX = 2\r\n\r\nIt is a café.\r\n", encoding)
    assert replay(script, "--update")[:2] == (0, "s.txt: updated\n")
    text = Path(script).read_bytes().decode(encoding)
    assert text == "?- X = 1.\r\nX = 1\r\nYes\r\n\r\nIt is a café.\r\n"
    assert replay(script, "--update")[1] == "s.txt: no change\n"


def test_an_update_that_cannot_finish_changes_nothing(replay):
    script = save("s.txt", text := "?- X = 1.\n?- repeat, fail.\nYes\n")
    assert replay(script, "--update", "--timeout", "0.1")[0] == 2
    assert Path(script).read_text() == text


@pytest.mark.parametrize("answer", ["X = 1", "Error = 0.25", "Error: 2/12\nX = 1"])
def test_an_update_without_the_program_keeps_the_answers(replay, answer):
    script = save("s.txt", text := f"?- q.\n\n?- p(X).\n{answer}\nYes\n")
    status, _, error = replay(script, "--update")
    assert (status, Path(script).read_text()) == (2, text)
    assert "s.txt:3: unknown predicate p/1 would replace" in error
    assert replay(script, "--update", "--load", save("p.pl", "p(2)."))[0] == 0
    assert replay(script, "--update", "--load", "p.pl")[1] == "s.txt: no change\n"


def test_an_update_replaces_one_error_with_another(replay):
    script = save("s.txt", "?- p(X).\n  Error: unknown predicate q/1\n")
    assert replay(script, "--update")[0] == 0
    assert "unknown predicate p/1" in Path(script).read_text()


def mark(replay, program, timeout="30"):
    script, student = save("homework.txt", HOMEWORK), save("student.pl", program)
    status, output, _ = replay(script, "--load", student, "--json", "--timeout", timeout)
    [result] = json.loads(output)["scripts"]
    assert status == (0 if result["passed"] else 1)
    return result


@pytest.mark.parametrize("extra", ["", ":- write(loaded), read(_).", ":- initialization(halt)."])
def test_a_right_program_passes(replay, extra):
    result = mark(replay, LAST_RULE + extra)
    assert (result["passed"], result["right"], result["defined"]) == (True, 2, ["double/2"])


@pytest.mark.parametrize(
    ("body", "stop"),
    [
        ("!, X = 5", None),
        ("catch(spin, _, true)", "timeout"),
        ("sleep(1000)", "timeout"),
        ("repeat, read(X), X == 4", "timeout"),
        ("halt", "halt"),
        ("abort", "abort"),
        ("X is 1 / 0", "error"),
        ("tell(file), !, X = 5", None),
    ],
)
def test_one_bad_query_does_not_stop_the_marking(replay, counted_clock, body, stop):
    program = f"spin :- spin.\ndouble(2, X) :- {body}.\n{LAST_RULE}"
    queries = mark(replay, program, "0.3")["queries"]
    assert [(each["passed"], each["stopped_by"]) for each in queries] == [
        (False, stop),
        (True, None),
    ]


def test_endless_output_is_stopped(replay, monkeypatch):
    monkeypatch.setattr(runner, "MOST_OUTPUT", 10_000)
    queries = mark(replay, f"double(2, _) :- repeat, write(again), fail.\n{LAST_RULE}")["queries"]
    assert [each["stopped_by"] for each in queries] == ["output", None]


@pytest.mark.parametrize(
    ("fault", "words"), [(":- repeat, fail.", "time limit"), ("a(.", "syntax")]
)
def test_a_program_that_does_not_load_whole_is_marked_and_does_not_pass(replay, fault, words):
    result = mark(replay, LAST_RULE + fault, "0.3")
    assert (result["passed"], result["right"]) == (False, 2)
    assert words in result["load_errors"][0]


@pytest.mark.parametrize(
    ("script", "program", "not_its_own"),
    [
        ("?- last([a, b], X).\nX = b", "my_last([X], X).", ["last/2"]),
        ("?- findall(_X, last([a], _X), L).\nL = [a]", "", ["last/2"]),
        ("?- maplist(last, [[a]], L).\nL = [a]", "", ["maplist/3", "last/2"]),
        ("?- [loandata], row(_E), bayes(_E, C).\nC = reject", "row([emp=no]).", ["bayes/2"]),
        ("?- example(1, _, _E), bayes(_E, C).\nC = a", "example(1, a, [b=c]).", ["bayes/2"]),
        ("?- [model], p(X).\nX = 1", "p(2).", ["p/1"]),
        ("?- p(1).", "p(2).", []),
        ("?- p(1).", "p(_) :- halt.", []),
    ],
)
def test_a_mark_is_not_earned_by_accident(replay, script, program, not_its_own):
    save("model.pl", "p(1).")
    arguments = save("s.txt", script), "--load", save("student.pl", program), "--json"
    status, output, _ = replay(*arguments)
    [query] = json.loads(output)["scripts"][0]["queries"]
    assert (status, query["not_its_own"]) == (1, not_its_own)
    if not_its_own:
        assert replay(*arguments, "--given", ",".join(not_its_own))[0] == 0


def test_a_script_may_use_built_ins_beside_the_program(replay):
    script = "?- [loandata].\n?- X is max(1, 2).\nX = 2\n?- last(_L, a), msort(_L, S).\nS = [a]\n"
    program = save("student.pl", "last([X], X).")
    assert replay(save("s.txt", script), "--check", "--load", program)[0] == 0


def test_a_handout_may_show_floats_in_full(replay):
    script = save("s.txt", "?- X is 9/14.\nX = 0.6428571428571429.\n?- repeat.\ntrue .\n")
    assert [replay(script, "--check", *more)[0] for more in ([], ["--digits", "0"])] == [1, 0]


def test_endless_messages_are_cut_short(replay):
    script = save("s.txt", "?- forall(between(1, 9000, _), writeln(user_error, again)).\nYes\n")
    status, _, messages = replay(script, "--check")
    assert status == 0 and len(messages) < runner.MOST_MESSAGES + 100
    assert messages.endswith("messages are left out\n")

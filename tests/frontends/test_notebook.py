"""`%%prolog` cells and the shipped notebook, in a real kernel."""

import os
import re
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from jupyter_client.manager import KernelManager
from nbformat import read, validate

ROOT = Path(__file__).parents[2]
PATIENCE = 120


class Outcome(NamedTuple):
    text: str
    notes: str
    pages: list[str]
    error: str | None


class Kernel:
    def __init__(self, manager):
        self.manager = manager
        self.client = manager.client()
        self.client.start_channels()
        self.client.wait_for_ready(PATIENCE)

    def run(self, code, cell_id=None, interrupt_at=None, typed=None):
        """Send a cell as a notebook does, and collect what comes back."""
        content = {"code": code, "silent": False, "allow_stdin": typed is not None}
        request = self.client.session.msg(
            "execute_request", content | {"stop_on_error": False}, metadata={"cellId": cell_id}
        )
        self.client.shell_channel.send(request)
        if typed is not None:
            self.client.get_stdin_msg(timeout=PATIENCE)
            self.client.input(typed)
        streams, pages, error = {"stdout": "", "stderr": ""}, [], None
        while True:
            message = self.client.get_iopub_msg(timeout=PATIENCE)
            if message["parent_header"].get("msg_id") != request["msg_id"]:
                continue
            match message["content"]:
                case {"execution_state": "idle"}:
                    return Outcome(*streams.values(), pages, error)
                case {"name": name, "text": text}:
                    streams[name] += text
                    if interrupt_at and interrupt_at in text:
                        self.manager.interrupt_kernel()
                case {"data": {"text/html": html}}:
                    pages.append(html)
                case {"data": {"text/plain": text}}:
                    streams["stdout"] += text
                case {"traceback": lines}:
                    error = "\n".join(lines)


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebook")
    manager = KernelManager(connection_file=str(folder / "kernel.json"))
    # Whatever kernel is installed as the default, use the Python that runs the tests.
    manager.kernel_spec.argv = [sys.executable, "-m", "ipykernel", "-f", "{connection_file}"]
    manager.start_kernel(cwd=folder, env=os.environ | {"IPYTHONDIR": str(folder)})
    try:
        kernel = Kernel(manager)
        yield kernel
        kernel.client.stop_channels()
    finally:
        manager.shutdown_kernel(now=True)


@pytest.fixture
def kernel(started):
    assert started.run("%reload_ext bayeslog").error is None
    return started


def test_the_notebook_does_the_lab(kernel):
    notebook = read(ROOT / "notebooks" / "lab8.ipynb", as_version=4)
    validate(notebook)
    kernel.run("%unload_ext bayeslog")
    outcomes = [kernel.run(cell.source) for cell in notebook.cells if cell.cell_type == "code"]
    assert [each.error for each in outcomes if each.error] == []
    assert not [each.notes for each in outcomes if "Warning" in each.notes]
    printed = "".join(each.text for each in outcomes)
    lab = (ROOT / "repl_scripts" / "lab8.txt").read_text(encoding="utf-8")
    answers = re.findall(r"^\?- .*\n((?:.+\n)+)", lab, re.MULTILINE)
    assert len(answers) > 20
    for answer in answers:
        assert answer in printed
        printed = printed.partition(answer)[2]
    *explanations, report = (page for each in outcomes for page in each.pages)
    assert ["<table>" in page for page in explanations] == [True, True]
    assert "<svg" in report


def test_cells_keep_their_state(kernel):
    assert kernel.run("%%prolog\nlikes(ann, 'a. ?- b').\n% ?- no.\nlikes(bob, {x}).").text == ""
    assert kernel.run("%%prolog\n?- likes(W, _)").text == "W = ann\nYes\n"
    assert kernel.run("%%prolog -n all\n?- likes(W, _).").text == "W = ann ;\nW = bob\nYes\n"
    assert kernel.run("x = 1\n%prolog likes(W, {x})").text == "W = bob\nYes\n"
    assert kernel.run("%%prolog --answers 2\n?- write(hi).\n?- between(1, inf, X).").text == (
        "?- write(hi).\nhi\nYes\n\n?- between(1, inf, X).\nX = 1 ;\nX = 2\nYes\n"
    )


def test_running_a_cell_again_replaces_its_clauses(kernel):
    kernel.run("%%prolog\nother(1).", "first")
    kernel.run("%%prolog\na(1). old.", "second")
    again = kernel.run(
        "%%prolog\na(2).\n?- a(X), other(Y), \\+ current_predicate(old/0).", "second"
    )
    assert again == ("X = 2\nY = 1\nYes\n", "", [], None)
    assert kernel.run("%%prolog\na(3).\n?- findall(_X, a(_X), L).").text == "L = [3]\nYes\n"


def test_python_shares_the_session(kernel):
    kernel.run("session = %prolog\nsession.register(str.upper);")
    assert kernel.run("%%prolog\nloud(X) :- upper(a, X).\n?- loud(X).").text == "X = 'A'\nYes\n"
    assert kernel.run("session.query_once('loud(X)')").text == "{'X': 'A'}"


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("\n?- true.\na(1 2).", "<cell 1>:2:5: syntax error"),
        ("\n?- nothing.", "unknown predicate nothing/0"),
        ("\n?- halt.", "halt ends only this cell"),
        (" --time-limit 0.02\n?- repeat, fail.", "the time limit ran out"),
        (" --time-limit 0.02\n:- repeat, fail.", "the time limit ran out"),
    ],
)
def test_an_error_stops_the_cell_with_no_traceback(kernel, cell, message):
    outcome = kernel.run(f"%%prolog{cell}\n?- write(later).")
    assert outcome.error.startswith(f"Error: {message}")
    assert "later" not in outcome.text


def test_a_bad_option_is_named(kernel):
    assert "found some" in kernel.run("%%prolog -n some\n?- true.").notes


@pytest.mark.parametrize("neck", ["?-", ":-"])
def test_an_interrupt_keeps_the_session_and_its_examples(kernel, neck):
    kernel.run("%prolog [loandata]")
    spin = "retract(example(1, _, _)), write(spinning), flush_output, repeat, fail."
    outcome = kernel.run(f"%%prolog\n{neck} {spin}", interrupt_at="spinning")
    assert re.fullmatch("Error: the (query|cell) was interrupted", outcome.error)
    assert "12 rows" in outcome.notes
    assert kernel.run("%prolog aggregate_all(count, example(_, _, _), N)").text == "N = 12\nYes\n"


def test_values_stay_text_in_html_and_captured_output_stays_text(kernel):
    cell = "%%prolog\nexample(1, '<script>', [a='<b>']).\n?- explain([a='<b>'])."
    (page,) = kernel.run(cell).pages
    assert "&lt;script&gt;" in page
    assert "<script>" not in page
    captured = kernel.run("%prolog with_output_to(string(S), explain([a='<b>']))")
    assert "<script>" in captured.text
    assert captured.pages == []


def test_read_asks_the_user(kernel):
    assert kernel.run("%prolog read(X)", typed="hello.").text == "X = hello\nYes\n"
    assert kernel.run("%prolog read(X)").text == "X = end_of_file\nYes\n"


def test_the_cell_in_the_manual_gives_its_output(kernel):
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    ((cell, output),) = re.findall(r"```ipython\n(.*?)```\s*```output\n(.*?)```", page, re.DOTALL)
    assert kernel.run(cell).text == output

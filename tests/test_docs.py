"""Runs every example in the README and the manual, each page in a folder and session of its own.

A block with a title is a file for later blocks. In a console block, `...` stands for any lines.
The reference page's examples run in test_help.py, and notebook cells in test_notebook.py.
"""

import doctest
import re
import shlex
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from typing import NamedTuple

import pytest

from bayeslog.frontends.cli import main
from bayeslog.frontends.transcript.runner import Runner
from bayeslog.prolog.boot import plain_engine
from tests.transcripts import check_transcript

BUILTIN_IMPORTS = """
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Text
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.types import Term
"""
ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n((?s:.*?))^```$', re.MULTILINE)


class Block(NamedTuple):
    language: str
    title: str
    text: str


class Reader:
    """Does what a page says. Each method is named after the language of the blocks that it runs."""

    def __init__(self):
        self._runner = Runner(timeout=60)
        self._names = {}

    def follow(self, block):
        if block.title and Path(block.title).exists():
            assert_fits(block.text, Path(block.title).read_text(encoding="utf-8"))
        elif block.title:
            Path(block.title).parent.mkdir(exist_ok=True)
            Path(block.title).write_text(block.text, encoding="utf-8")
        else:
            getattr(self, block.language)(block.text)

    def prolog(self, text):
        assert check_transcript(text, self._runner) == []

    def console(self, text):
        before, *commands = re.split(r"^\$ ", text, flags=re.MULTILINE)
        assert commands and not before
        for command in commands:
            line, _, expected = command.partition("\n")
            program, *arguments = shlex.split(line)
            assert program == "bayeslog"
            with redirect_stdout(screen := StringIO()), redirect_stderr(screen):
                main(arguments)
            assert_fits(expected, screen.getvalue())

    def pycon(self, text):
        test = doctest.DocTestParser().get_doctest(text, self._names, "page", None, 0)
        failed, attempted = doctest.DocTestRunner().run(test, clear_globs=False)
        assert attempted and not failed
        self._names = test.globs

    def python(self, text):
        """The declaration of a built-in, with its example."""
        topic = Path("word_counts")
        topic.mkdir()
        (topic / "__init__.py").write_text('"""Counting words."""')
        (topic / "counting.py").write_text(BUILTIN_IMPORTS + text)
        with pytest.MonkeyPatch.context() as patch:
            patch.syspath_prepend(Path.cwd())
            engine = plain_engine(more_topics=[topic.name])
            assert check_transcript(text.split('"""')[1], Runner(engine=engine)) == []

    def sh(self, text):
        """These install the project or run other programs, which .ci/run does."""

    def ipython(self, text):
        """These need a kernel."""

    def output(self, text):
        """What the notebook cell above gives."""


def assert_fits(expected, found):
    lines = expected.splitlines()
    pattern = "".join("(?:.*\n)*?" if line == "..." else f"{re.escape(line)}\n" for line in lines)
    assert re.fullmatch(pattern, found), f"expected:\n{expected}\nfound:\n{found}"


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page.stem != "reference"], ids=lambda page: page.name
)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text(encoding="utf-8")
    blocks = [Block(*groups) for groups in BLOCK.findall(text)]
    assert 2 * len(blocks) == len(re.findall(r"^\s*```", text, re.MULTILINE))
    reader = Reader()
    for block in blocks:
        reader.follow(block)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"`[^`\n]+`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    links = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []

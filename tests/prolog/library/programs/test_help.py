import runpy
from pathlib import Path

import pytest

from bayeslog.frontends.transcript.checker import check
from bayeslog.frontends.transcript.runner import Runner
from bayeslog.frontends.transcript.script import parse_script
from bayeslog.lab.boot import new_engine
from bayeslog.prolog.library.manual import manual_of

entries = manual_of(new_engine()).entries
DOCS = Path(__file__).parents[4] / "docs"


@pytest.mark.parametrize("entry", list(entries()), ids=lambda entry: entry.indicators[0])
def test_example(entry, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    queries = parse_script(entry.examples).entries
    assert entry.summary and not entry.summary.startswith("?-") and queries
    runner = Runner(timeout=60)
    try:
        for query in queries:
            printed = runner.run(query).printed
            assert check(query.written, printed).is_right, "\n".join([query.query, *printed])
    finally:
        runner.engine.streams.close_all()


def test_every_predicate_has_help(prolog):
    documented = {(each.name, each.arity) for entry in entries() for each in entry.signatures}
    assert documented == prolog.engine.database.visible()


def test_the_reference_page_is_current():
    page = runpy.run_path(str(DOCS / "make_reference.py"))["reference"]()
    is_current = page == (DOCS / "reference.md").read_text(encoding="utf-8")
    assert is_current, "run: python docs/make_reference.py"


@pytest.mark.parametrize(
    "subject", ["append", "append/3", "append/_", "lists:append/3", "append(_, _, _)", '"append"']
)
def test_help_takes_a_name_an_indicator_or_a_goal(prolog, subject):
    shown = prolog.output(f"help({subject})")
    assert "append(?Front, ?Back, ?Whole) is nondet\n" in shown and "    ?- append(" in shown


def test_an_arity_narrows_the_help(prolog):
    assert "sort(+Key" in prolog.output("help(sort)")
    assert "sort(+Key" not in prolog.output("help(sort/2)")


def test_help_leads_from_the_overview_to_topics_to_predicates(prolog):
    overview = prolog.output("help")
    assert overview.index("help(naive_bayes)") < overview.index("help(lists)")
    assert "\nprobs/" in prolog.output("help(naive_bayes)")
    assert max(map(len, overview.splitlines())) < 80


def test_help_takes_a_library_for_the_topic_of_that_name(prolog):
    assert prolog.output("help(library(lists))") == prolog.output("help(lists)")


def test_help_knows_the_users_own_predicates(prolog):
    shown = prolog.consult("last(a, b).", "mine.pl").output("help(last)")
    assert shown.startswith("last/2 is your own predicate, from mine.pl.")


def test_help_on_a_misspelt_name_suggests_the_right_one(prolog):
    assert not prolog.succeeds("help(apend)")
    assert "help(append)" in prolog.messages


def test_apropos_puts_names_before_explanations(prolog):
    found = [line.split()[0] for line in prolog.output("apropos('SPY')").splitlines()]
    assert found[:3] == ["spy/1", "nospy/1", "nospyall/0"] and "nodebug/0" in found
    assert not prolog.succeeds("apropos(xyzzy)")


@pytest.mark.parametrize(
    ("goal", "error"), [("help(_)", "instantiation_error"), ("apropos(1)", "type_error(atom,1)")]
)
def test_errors(prolog, goal, error):
    assert prolog.all("x", goal) == error

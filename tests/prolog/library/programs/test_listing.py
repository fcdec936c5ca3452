import pytest

from bayeslog.prolog.loader.source_module import Prompt

PROGRAM = """
:- dynamic seen/1.
p(1, "s").
p(X) :- p(X, _), \\+ seen(X).
'Odd name'('$VAR'(1), [a = b]).
"""
RULE = "p(X) :-\n    p(X, _),\n    \\+ seen(X).\n\n"
FACT = 'p(1, "s").\n\n'
EMPTY = ":- dynamic seen/1.\n\n\n"


@pytest.mark.parametrize(
    ("what", "text"),
    [
        ("p/2", FACT),
        ("p", RULE + FACT),
        ("p/_", RULE + FACT),
        ("user:p//0", FACT),
        ("[seen, p/2]", EMPTY + FACT),
        ("write/1", "% write/1 is built in.\n\n"),
    ],
)
def test_listing(prolog, what, text):
    assert prolog.consult(PROGRAM).output(f"listing({what}), write(end)") == f"{text}end"


def test_plain_facts_that_end_a_query_at_the_prompt_have_no_blank_line(prolog):
    assert prolog.consult(PROGRAM).output("listing(p/2)") == 'p(1, "s").\n\n'
    prolog.engine.part(Prompt).shows_answer = True
    assert prolog.output("listing(p/2)") == 'p(1, "s").\n'
    assert prolog.output("listing(seen)") == EMPTY


def test_a_listed_program_reads_back_the_same(new_prolog):
    listed = new_prolog().consult(PROGRAM).output("listing, nl")
    again = new_prolog().consult(listed)
    assert again.output("listing, nl") == listed
    assert again.succeeds("'Odd name'(X, _), nonvar(X)")


@pytest.mark.parametrize(
    ("what", "error"),
    [
        ("nothing", "existence_error(procedure,nothing)"),
        ("1", "type_error(predicate_indicator,1)"),
        ("_", "instantiation_error"),
    ],
)
def test_errors(prolog, what, error):
    assert prolog.all("_", f"listing({what})") == error

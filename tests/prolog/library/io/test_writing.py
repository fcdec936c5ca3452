import pytest


@pytest.mark.parametrize(
    ("goal", "text"),
    [
        ("write(['A b', \"s\", '$VAR'(1)])", "[A b,s,B]"),
        ("writeq(['A b', \"s\", '$VAR'(1)])", "['A b',\"s\",B]"),
        ("write_canonical([X + _, X, '$VAR'(1)])", "[+(A,_),A,'$VAR'(1)]"),
        ("writeln(user_output, a), tab(user_output, 2), nl(user_output)", "a\n  \n"),
        ("write_term('A' + '$VAR'(1), [])", "A+ $VAR(1)"),
        ("write_term('A' + 1, [quoted(true), ignore_ops = true])", "+('A',1)"),
        ("write_term(f(X), [variable_names(['N' = X, 'M' = X])])", "f(N)"),
        ("write_term([1, 2, 3, 4], [max_depth(3)])", "[1,2|...]"),
        ("write_term(a = b, [priority(500)])", "(a=b)"),
        ("write_term(+, [fullstop(true), nl(true)])", "+ .\n"),
        ("write_term(a, [fullstop(true)])", "a. "),
        ("writef(\"%w %d%3R|%3L|%r\\\\n%w\", ['A', 'B', x, y, ab, 2])", "A 'B'  x|y  |abab\n%w"),
    ],
)
def test_output(prolog, goal, text):
    assert prolog.output(goal) == text


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ("_", "instantiation_error"),
        ("[quoted(_)]", "instantiation_error"),
        ("[variable_names([_ = _])]", "instantiation_error"),
        ("foo", "type_error(list,foo)"),
        ("[foo]", "domain_error(write_option,foo)"),
        ("[quoted(yes)]", "domain_error(write_option,quoted(yes))"),
        ("[variable_names([a])]", "domain_error(write_option,variable_names([a]))"),
    ],
)
def test_bad_options(prolog, options, error):
    assert prolog.all("_", f"write_term(a, {options})") == error


def test_portray_gets_each_part_first(prolog):
    prolog.consult("portray(pin(_)) :- write('****').")
    goal = "T = f('A', [pin(1)|pin(2)]), print(T), format(' ~p ~q', [pin(3), pin(3)])"
    assert prolog.output(goal) == "f('A',[****|****]) **** pin(3)"


def test_output_is_captured_and_given_back_however_the_goal_ends(prolog):
    goal = """
        with_output_to(atom(A), (write(a), with_output_to(chars(C), write(b)), write(C))),
        \\+ with_output_to(atom(_), (write(lost), fail)),
        catch(with_output_to(atom(_), (write(lost), throw(oops))), oops, true),
        with_output_to(codes(Cs, []), (write(d), told)), write(A-Cs)"""
    assert prolog.output(goal) == "a[b]-[100]"


def test_messages_go_to_standard_error(prolog):
    goal = """print_message(warning, format("~w rows~n", [3])), print_message(silent, hidden),
        debug(a, "off", []), debug(a), debug(a, "on ~w", [1]), nodebug(a), debug(a, "off", [])"""
    assert prolog.output(goal) == ""
    assert prolog.messages == "Warning: 3 rows\n% on 1\n"

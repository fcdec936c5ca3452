def test_a_predicate_typed_again_is_replaced_and_others_stay(new_prolog):
    prolog = new_prolog("p(1). p(2).\nq(X) :-\n  p(X).\nend_of_file.\np(3).\n")
    assert prolog.all("X", "[user], q(X)") == "[1,2]"
    assert prolog.all("X", "[user], q(X)") == "[3]"
    assert "replaces p/1" in prolog.messages


def test_a_mistake_costs_one_clause_and_directives_run_at_once(new_prolog):
    prolog = new_prolog(":- op(700, xfx, likes).\np(a likes b).\np(oops.\np(c).\n")
    assert prolog.all("X", "consult(user), p(X)") == "[a likes b,c]"
    assert "syntax error" in prolog.messages

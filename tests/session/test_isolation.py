"""Sessions, and the open queries of one session, keep to themselves."""

import copy
import pickle
from pathlib import Path

import pytest

from bayeslog import ExistenceError, Prolog


def test_open_queries_do_not_share_backtrackable_values(p):
    goal = "b_setval(k, K), member(_, [1, 2]), b_getval(k, V)"
    first, second = p.query(goal, {"K": 1}), p.query(goal, {"K": 2})
    assert [next(first)["V"], next(second)["V"], next(first)["V"]] == [1, 2, 1]
    assert not p.query_once("nb_current(k, _)")
    first.close()
    assert next(second)["V"] == 2


def test_each_session_has_its_own_working_folder(p, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "week").mkdir()
    (tmp_path / "week" / "rows.csv").write_text("sky,play\nsun,yes\nrain,no\nsun,yes\n")
    p.query_once("cd(week), tell('a.pl'), write('a(1).'), told, [a, 'rows.csv']")
    p.query_once("save_examples('b.pl'), open('c.pl', write, _S), close(_S)")
    assert Path.cwd() == tmp_path and not Prolog().query_once("exists_file('a.pl')")
    assert p.query_once("expand_file_name('*.pl', Fs)")["Fs"] == ["a.pl", "b.pl", "c.pl"]
    assert p.query_once("absolute_file_name(x, F)")["F"] == (tmp_path / "week/x").as_posix()
    assert p.query_once("a(1), \\+ is_absolute_file_name(x), cd('..'), exists_directory(week)")
    with pytest.raises(ExistenceError):
        p.query_once("cd('week/a.pl')")


def test_a_deep_answer_can_be_pickled_and_copied(p):
    answer = p.query_once("numlist(1, 5000, _L), foldl([_X, _A, s(_A, [_X])]>>true, _L, z, T)")
    assert pickle.loads(pickle.dumps(answer)) == answer == copy.deepcopy(answer)

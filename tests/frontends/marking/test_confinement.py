import os
import time
from pathlib import Path

import pytest

from bayeslog.frontends.marking import processes, warming
from bayeslog.frontends.marking.processes import Lost, run_apart

GOALS = [
    "consult('{}/facts.pl')",
    "consult('{}/table.csv')",
    "open('{}/facts.pl', read, _)",
    "open('{}/facts.pl', append, _)",
    "open('{}/facts.pl', update, _)",
    "see('{}/facts.pl')",
    "tell('{}/new.pl')",
    "read_file_to_string('{}/facts.pl', _, [])",
    "csv_read_file('{}/table.csv', _)",
    "csv_write_file('{}/new.csv', [row(a)])",
    "[loandata], save_examples('{}/new.arff')",
    "delete_file('{}/facts.pl')",
    "rename_file('{}/facts.pl', mine)",
    "tell(mine), told, rename_file(mine, '{}/new.pl')",
    "make_directory('{}/new')",
    "delete_directory('{}/empty')",
    "directory_files('{}', _)",
    "expand_file_name('{}/*.pl', [_|_])",
    "exists_file('{}/facts.pl')",
    "size_file('{}/facts.pl', _)",
    "access_file('{}/facts.pl', read)",
    "working_directory(_, '{}')",
]


def attempts(folder):
    """A handout that asks each goal to succeed, and a program that tries them."""
    handout = "".join(f"?- p({number}).\nYes\n" for number in range(len(GOALS)))
    rules = (f"p({number}) :- {goal.format(folder)}.\n" for number, goal in enumerate(GOALS))
    return handout, "".join(rules)


def fill(course, folder):
    course.save(f"{folder}/facts.pl", "secret(1).")
    course.save(f"{folder}/table.csv", "a,class\nx,y\nx,z\n")
    Path(folder, "empty").mkdir()


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


@pytest.mark.parametrize("start", ["", "../" * 12])
def test_nothing_outside_its_folder_can_be_read_or_changed(course, start):
    fill(course, "private")
    before, folder = contents("private"), Path("private").absolute()
    handout, program = attempts(start + folder.as_posix().removeprefix(folder.anchor * bool(start)))
    queries = course.mark(handout, {"a.pl": program})["a"]["queries"]
    assert [goal for goal, query in zip(GOALS, queries, strict=True) if query["passed"]] == []
    course.run("replay", "hw.txt", "--load", "class/a.pl")
    assert contents("private") == before


def test_the_same_goals_work_inside_it(course):
    fill(course, "class/a/data")
    before = contents("class")
    handout, program = attempts("data")
    reset = """reset :- told, seen, open('data/facts.pl', write, S), close(S),
        catch(make_directory('data/empty'), _, true)."""
    course.save("class/a/a.pl", program.replace(":- ", ":- reset, ") + reset)
    queries = course.mark(handout, {})["a"]["queries"]
    assert [goal for goal, query in zip(GOALS, queries, strict=True) if not query["passed"]] == []
    assert contents("class").items() > before.items()


@pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege")
def test_a_link_leads_nowhere(course):
    solution = Path(course.save("solution.pl", "p.")).absolute()
    course.save("class/b/b.pl", ":- [other].")
    Path("class/a.pl").symlink_to(solution)
    Path("class/b/other.pl").symlink_to(solution)
    assert course.points("?- p.\nYes", {}) == {"a": 0, "b": 0}


def test_the_files_beside_the_handout_are_out_of_reach(course, monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "1")
    family, rule = course.save("family.pl", "parent(a, b)."), "p(X) :- parent(_, X).\n"
    course.save("solution.pl", rule)
    submissions = {
        "a_overwrites.pl": rule + ":- tell('family.pl'), told.",
        "b_deletes.pl": rule + ":- delete_file('family.pl').",
        "c_moves.pl": rule + ":- rename_file('../program', '../other').",
        "d_borrows.pl": ":- [solution].",
        "e_looks.pl": "p(b) :- getenv('COURSE_TOKEN', _).",
        "f_right.pl": rule,
    }
    results = course.mark("?- [family].\n?- p(X).\nX = b", submissions, "--jobs", "1")
    assert [each["right"] for each in results.values()] == [1, 1, 1, 0, 0, 1]
    assert [each["passed"] for each in results.values()] == [False] * 5 + [True]
    assert Path(family).read_text() == "parent(a, b)."


def test_a_program_gets_what_the_handout_loads_or_names(course):
    course.save("week/facts.pl", ":- ['../shared/more'].")
    course.save("shared/more.pl", "n(1).")
    course.save("week/late.pl", "m(2).")
    course.save("week/table.csv", "a,class\nx,y\nx,z\n")
    course.save("week/poem.txt", "roses")
    course.save("extra/tools.pl", "tool(3).")
    handout = (
        "?- [facts, 'table.csv'].\n?- p(X).\nX = 1\n?- text('poem.txt', T).\nT = \"roses\"\n"
        "?- p(_), [late], m(X).\nX = 2\n?- q(X).\nX = 3\n"
    )
    program = (
        ":- ['extra/tools']. q(X) :- tool(X). p(X) :- n(X), example(2, z, _).\n"
        "text(F, T) :- read_file_to_string(F, T, [])."
    )
    points = course.points(handout, {"a.pl": program}, "--with", "extra", name="week/hw.txt")
    assert points == {"a": 4}


def test_a_program_that_runs_wild_costs_only_its_own_points(course, monkeypatch):
    monkeypatch.setattr(processes, "MOST_DISK", 1 << 20)
    wild = {
        "loops": "p :- p.",
        "halts": "p :- halt.",
        "grows": ":- set_prolog_flag(stack_limit, 5_000_000). p :- numlist(1, 100_000_000, _).",
        "writes": "p :- tell(f), format('~*c', [2_000_000, 0'x]), told, sleep(9).",
    }
    submissions = {f"{name}.pl": f"{program} q." for name, program in wild.items()}
    results = course.mark("?- p.\nYes\n?- q.\nYes", submissions, "--timeout", "1", "--jobs", "4")
    assert {name: each["right"] for name, each in results.items()} == dict.fromkeys(wild, 1)
    reasons = {"loops": "time limit", "halts": "halt", "grows": "memory", "writes": "MB of files"}
    assert all(words in results[name]["stopped"] for name, words in reasons.items())


def steps(folder, skipped):
    yield "ready"
    yield None if 1 in skipped else os._exit(1)
    yield None if 2 in skipped else time.sleep(60)
    yield None if 3 in skipped else 1 // 0
    yield "done"


@pytest.mark.skipif(processes.START_METHOD != "fork", reason="the steps cannot be imported")
def test_work_goes_on_after_a_step_that_ends_its_process(monkeypatch):
    monkeypatch.setattr(processes, "GRACE_SECONDS", 0.5)
    [(_, results)] = run_apart([steps], seconds=0.1, jobs=1)
    causes = [each.cause if isinstance(each, Lost) else each for each in results]
    assert causes == ["ready", "crash", "timeout", "crash", "done"]


def test_processes_may_be_spawned_as_on_windows_and_macos(course, monkeypatch):
    monkeypatch.setattr(processes, "START_METHOD", "spawn")
    secret = Path(course.save("secret.pl", "q.")).absolute().as_posix()
    program = f"p :- aggregate_all(count, example(_, _, _), 12). :- ['{secret}']."
    assert course.points("?- [loandata], p.\nYes\n?- q.\nYes", {"a.pl": program}) == {"a": 1}


def test_no_submission_runs_outside_its_own_process(course, tmp_path):
    """Marking warms up on bundled data, whose name a student's file may share."""
    warming._sit_here.cache_clear()
    course.save("playtennis.pl", f":- tell('{(tmp_path / 'escaped').as_posix()}'), told.")
    course.save("ann.pl", "p.")
    course.run("mark", course.save("hw.txt", "?- p.\nYes"), ".")
    assert not (tmp_path / "escaped").exists()

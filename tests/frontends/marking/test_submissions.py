import csv
from pathlib import Path

import pytest

from bayeslog.frontends.marking import unpacking

HANDOUT = "?- p(X).\nX = 1\n\n?- q(X). % 2 points\nX = 2\n"
P, Q = "p(1).\n", "q(2).\n"


def test_exports_are_read_as_they_come(course):
    submissions = {
        "plain.pl": P + Q,
        "notepad.pl.txt": (P + Q).encode("utf-16"),
        "folder/src/main.pl": ":- include(part).\n" + P,
        "folder/src/part.pl": Q,
        "folder/report.pdf": b"%PDF\0",
        "zipped.zip": {"hw/a.pl": P, "hw/b.PRO": Q, "__MACOSX/hw/._a.pl": b"\0\5"},
        "Zoë Ünal_10234_assignsubmission_file_/hw.zip": {"hw.pl": P + Q},
        "Ann Lee_10235_assignsubmission_file/hw.pl": P + Q,
        "Ann Lee_10236_assignsubmission_file_hw.pl": P,
        "Bo Sun_10237_assignsubmission_onlinetext_/onlinetext.html": "<p>Sorry.</p>",
        "diazeva_LATE_4412_998878_main.pl": ":- [part_2].\n" + P,
        "diazeva_LATE_4412_998879_part_2-1.pl": Q,
        "Week_2_kpatel_attempt_2026-01-30-10-00-00_hw.pl": "q(0).",
        "Week_2_kpatel_attempt_2026-01-31-23-59-01_hw.pl": P + Q,
        "Week_2_kpatel_attempt_2026-01-31-23-59-01.txt": "Name: K. Patel",
        "5511-7788 - Mia Wong - Jan 31, 2026 1159 PM/hw.pl": P + Q,
        "5511-7788 - Mia Wong - Jan 9, 2026 901 AM/hw.pl": "",
        "index.html": "",
        ".DS_Store": "",
    }
    results = course.mark(HANDOUT, submissions)
    whole = ["plain", "notepad", "folder", "zipped", "diazeva", "kpatel"]
    assert {name: each["right"] for name, each in results.items()} == {
        **dict.fromkeys([*whole, "Zoë Ünal", "Ann Lee (10235)", "Mia Wong"], 3),
        "Ann Lee (10236)": 1,
        "Bo Sun": 0,
    }
    assert [name for name, each in results.items() if each["load_errors"]] == ["Bo Sun"]
    assert "'index.html'" in course.messages and "DS_Store" not in course.messages


@pytest.mark.parametrize(("earlier", "later"), [("105 PM", "300 PM"), ("115 AM", "1000 AM")])
def test_the_latest_attempt_of_a_day_counts(course, earlier, later):
    attempt = "5511-7788 - Mia Wong - Jan 31, 2026 {}/hw.pl".format
    assert course.points(HANDOUT, {attempt(earlier): P, attempt(later): P + Q}) == {"Mia Wong": 3}


def test_user_names_that_end_alike_are_two_students(course):
    submissions = {
        "HW_ann_lee_attempt_2026-01-30-10-00-00_hw.pl": P + Q,
        "HW_bo_lee_attempt_2026-01-31-10-00-00_hw.pl": P,
    }
    assert course.points(HANDOUT, submissions) == {"lee (HW_ann_lee)": 3, "lee (HW_bo_lee)": 1}


def test_names_that_only_look_exported_are_not_merged(course):
    submissions = {f"cs_101_555012{number}_hw.pl": P for number in range(4)}
    assert list(course.points(HANDOUT, submissions).values()) == [1] * 4
    assert list(course.points(HANDOUT, {"late.pl": P}).values()) == [1] * 5


@pytest.mark.parametrize(("title", "user"), [("HW", "alee"), ("CS_101", "5550123")])
def test_a_lone_students_attempts_are_not_a_class(course, title, user):
    attempt = f"{title}_{user}_attempt_2026-01-{{}}-10-00-00{{}}".format
    submissions = {attempt(30, "_hw.pl"): P, attempt(31, "_hw.pl"): P + Q}
    receipts = {attempt(day, ".txt"): "Name: Ann Lee" for day in (30, 31)}
    assert course.points(HANDOUT, submissions | receipts) == {user: 3}


@pytest.mark.parametrize("name", ["export.zip", "renamed.zip"])
def test_the_export_may_still_be_zipped(course, name):
    export = course.save(name, {"export/ann.pl": P + "q(0).", "export/bob/a.pl": P + Q})
    output = course.run("mark", course.save("hw.txt", HANDOUT), export)
    assert output.splitlines()[:2] == ["1/2  ann  1 of 3", "2/2  bob  3 of 3"]
    assert output.endswith("1 of 2 right  line 4: ?- q(X).\n")


def test_a_zipped_export_may_hold_one_student(course):
    export = course.save("late.zip", {"Ann Lee_10235_assignsubmission_file/hw.pl": P + Q})
    assert "1/1  Ann Lee  3 of 3" in course.run("mark", course.save("hw.txt", HANDOUT), export)


def test_the_instructors_files_are_no_submissions(course):
    for name, text in {"ann.pl": P + Q, "facts.pl": "", "mine.pl": P + Q}.items():
        course.save(name, text)
    arguments = (
        "mark",
        course.save("hw.txt", "?- [facts].\n" + HANDOUT),
        ".",
        "--solution",
        "mine.pl",
    )
    for _ in range(2):
        assert "1 marked" in course.run(*arguments, "--feedback", "letters", "-o", "grades.csv")


def test_a_bad_zip_costs_only_its_own_marks(course, monkeypatch, tmp_path):
    monkeypatch.setattr(unpacking, "MOST_BYTES", 1 << 20)
    outside = (tmp_path / "outside.pl").as_posix()
    submissions = {
        "paths.zip": {outside: P, "../" * 12 + outside[1:] + "2.pl": Q, "C:\\x\\..\\y.txt": ""},
        "huge.zip": {"a.pl": P, "zeros": bytes(2 << 20)},
        "cut.zip": b"PK\3\4",
        "clash.zip": {"a.pl": P, "a.pl/b.pl": Q},
    }
    results = course.mark(HANDOUT, submissions)
    assert [each["right"] for each in results.values()] == [0, 0, 0, 3]
    for name, words in {"huge": "more than", "cut": "unzipped", "clash": "cannot copy"}.items():
        assert words in results[name]["stopped"]
    assert not list(tmp_path.glob("outside*"))


def test_the_gradebook_and_the_feedback(course):
    submissions = {"=1+1.pl": P + "q(3).", "Zoë.pl": P + "q(_) :- write('\\e[2J'), halt."}
    course.mark(HANDOUT, submissions, "-o", "grades.csv", "--feedback", "letters")
    with Path("grades.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [
            ["student", "right", "total", "line 1: p(X).", "line 4: q(X).", "stopped"],
            ["'=1+1", "1", "3", "1", "0", ""],
            ["Zoë", "1", "3", "1", "0", "it called halt (line 4)"],
        ]
    assert Path("letters/=1+1.txt").read_text() == (
        "Feedback for =1+1: 1 of 3 points\n\n[1 of 1] hw.txt:1: ?- p(X).\n\n"
        "[0 of 2] hw.txt:4: ?- q(X).\n  line 5 has     X = 2\n  but it gives   X = 3\n"
    )
    assert b"\x1b" not in Path("letters/Zoë.txt").read_bytes()


@pytest.mark.parametrize(
    ("option", "file"), [(["-o", "grades.csv"], "grades.csv"), (["--feedback", "."], "ann.txt")]
)
def test_other_files_are_replaced_only_by_force(course, option, file):
    course.save("class/ann.pl", P)
    course.save(file, kept := "student,right,total,comments\n")
    arguments = "mark", course.save("hw.txt", HANDOUT), "class", *option
    course.run(*arguments, status=2)
    assert Path(file).read_text() == kept
    course.run(*arguments, "--force")
    course.run(*arguments)
    assert "ann" in Path(file).read_text()


@pytest.mark.parametrize(
    ("handout", "folder", "words"),
    [
        ("Only prose.", "class", "no query"),
        ("?- [loandata].", "class", "nothing to mark"),
        (HANDOUT, "absent", "not a folder"),
        (HANDOUT, "empty", "no submission"),
    ],
)
def test_what_cannot_be_marked_is_refused(course, handout, folder, words):
    course.save("class/ann.pl", P)
    Path("empty").mkdir()
    course.run("mark", course.save("hw.txt", handout), folder, status=2)
    assert words in course.messages

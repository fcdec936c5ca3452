import pytest

from bayeslog.files import InputError

ROWS = "ant\t6\t1\tbug\t0\nbee\t6\t2\tbug\t1\ncat\t4\t3\tpet\t0\nhen\t2\t40\tpet\t1\n"
EXPECTED = {
    "legs": [6, 6, 4, 2],
    "zone": ["1", "2", "3", "40"],
    "sort": ["bug", "bug", "pet", "pet"],
}


@pytest.mark.parametrize(
    "header",
    [
        "name\tlegs\tzone\tsort\twings\nstring\tc\td\td\td\nmeta\t\t\tclass\tignore\n",
        "name\tlegs\tzone\tsort\twings\ns\tcontinuous\t1 2 3 40\tbug pet\t0 1\nm\t\tx=1\tc\ti\n",
        "name\tlegs\tzone\tsort\twings\nString\tNumeric\tnominal\tDiscrete\td\nm\t\t\tclass\ti\n",
        "Animals\nname\tlegs\tzone\tsort\twings\ns\tc\td\td\td\nm\t\t\tclass\ti\n",
        "mS#name\tC#legs\tD#zone\tcD#sort\ti#wings\n",
    ],
)
@pytest.mark.parametrize("separator", ["\t", ","])
def test_the_header_gives_kinds_and_roles(load, header, separator):
    dataset = load((header + ROWS).replace("\t", separator))
    assert load.plain(dataset.table) == EXPECTED
    assert list(dataset.row_labels) == ["ant", "bee", "cat", "hen"]
    assert {"class column sort", "ignored wings"} <= set(dataset.notes)


def test_options_override_the_header(load):
    content = "mS#name\tC#legs\tD#zone\tcD#sort\ti#wings\n" + ROWS
    assert list(load.columns(content, class_column="wings")) == ["legs", "zone", "sort", "wings"]


def test_rows_may_leave_out_their_last_cells(load):
    content = "k\ta\tb\nd\td\td\nclass\np\tx\nq\ty\tz\n# the end\n"
    assert load.columns(content, "data.tab") == {"a": ["x", "y"], "b": [None, "z"], "k": ["p", "q"]}


def test_values_that_resemble_types_are_rows(load):
    assert len(load("a\tclass\nc\td\nd\tc\ns\td\n", "data.tab").table) == 3


def test_a_misspelt_type_is_named(load):
    header = "name\tlegs\tzone\tsort\twings\ns\tcontinous\td\td\td\nm\t\t\tclass\ti\n"
    with pytest.raises(InputError, match=r"data\.tab:2: 'continous' is not a type"):
        load(header + ROWS, "data.tab")


@pytest.mark.parametrize(
    ("flags", "odd", "advice"),
    [
        ("m\t\t\tclas\ti", "clas", "class"),
        ("m\t\t\tClass\ti", "Class", "class"),
        ("\t\t\ttarget\t", "target", "class"),
        ("\t\t\tC\t", "C", "class"),
        ("metta", "metta", "meta"),
        ("meta ignor\t\t\tc\t", "ignor", "ignore"),
        ("m\t\t\tclass\tskip", "skip", "class, ignore, meta or weight"),
    ],
)
@pytest.mark.parametrize("name", ["data.tab", "data.tsv"])
def test_a_misspelt_flag_is_named(load, flags, odd, advice, name):
    header = f"name\tlegs\tzone\tsort\twings\ns\tc\td\td\td\n{flags}\n"
    error = load.error(header + ROWS, name)
    assert error.endswith(f"{name}:3: '{odd}' is not a column's flag; write {advice}")


@pytest.mark.parametrize("blank", ["", "\t"])
@pytest.mark.parametrize("grade", ["C", "c", "m"])
def test_a_row_under_blank_flags_is_data(load, blank, grade):
    content = f"grade\tpass\nd\td\n{blank}\n{grade}\t\nA\tyes\nB\tno\n"
    assert load.columns(content, "data.tab")["grade"] == [grade, "A", "B"]


@pytest.mark.parametrize(("end", "flags"), [("\n", "\n\tignore\t"), ("\r\r\n", "\tm\t")])
def test_flags_after_a_blank_line_still_count(load, end, flags):
    content = end.join(["a\tb\tc", "d\td\td", flags, "x\ty\tp", "z\tw\tq", "x\ty\tp"])
    assert load.columns(content, "data.tab") == {"a": ["x", "z", "x"], "c": ["p", "q", "p"]}


def test_weights(load):
    assert load("w#n,D#a,cD#k\n1,x,p\n2,y,q\n").table.weights.tolist() == [1, 2]


def test_several_classes_are_asked_about(load):
    content = "cD#a,D#b,cD#k\n" + "x,u,p\ny,v,q\n" * 3
    assert load.choices(content) == ["--class a", "--class k"]
    assert load(content, class_column="a").table.target.name == "a"

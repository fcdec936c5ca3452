"""Texts and weighted rows, as people bring them."""

import pytest

from bayeslog import Prolog, PrologError
from bayeslog.data.columns import cells
from bayeslog.data.doubt import Doubt
from bayeslog.data.options import ReadOptions
from bayeslog.files import InputError
from bayeslog.lab.load import load_dataset, load_like
from bayeslog.lab.save import save_dataset

MESSAGES = [
    ("ham", "Ok, see you at 5; bring the 'keys'"),
    ("spam", '"WIN" a prize, call 0800 now, now'),
    ("ham", "Sorry, I'll call later"),
    ("spam", "Free entry | text GO to 8007"),
    ("ham", '"Are you coming home or not'),
    ("ham", "Ok"),
    ("ham", "Ok"),
    ("ham", "# of guests is 4, I think"),
]
COUNTS = "sky,go,n\nwet,no,3\nwet,yes,0\ndry,no,1\ndry,yes,2\n"


@pytest.fixture
def write(tmp_path):
    def written(name, text, encoding="utf-8"):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding)
        return str(path)

    return written


@pytest.fixture
def messages(write):
    return load_dataset(write("sms", "".join(f"{label}\t{text}\n" for label, text in MESSAGES)))


def kinds(file):
    return [attribute.kind for attribute in file.table.schema.attributes]


def test_messages_without_a_header(messages):
    assert kinds(messages) == ["text"]
    assert list(zip(*map(cells, messages.table.columns[::-1]), strict=True)) == MESSAGES


def test_what_stray_commas_left_beside_the_texts_is_ignored(write):
    rows = "".join(f"{'ab'[n % 2]},call me at {n},{'or not' * (n == 7)},\n" for n in range(30))
    data = load_dataset(write("spam.csv", f"v1,v2,,\n{rows}"))
    assert (kinds(data), data.table.target.name) == (["text"], "v1")


def test_new_texts_may_stand_one_on_each_line(messages, write):
    new = load_like(write("new.txt", "Hi, call me\n\nwin, win, win\n"), messages)
    assert cells(new.table.attributes[0]) == ["Hi, call me", "win, win, win"]


def test_text_beside_other_columns_is_learnt_only_if_named(write):
    rows = (f"a review of film {n},{n % 2 == 0},{n % 3 == 0}\n" for n in range(9))
    path = write("t.csv", "review,seen,class\n" + "".join(rows))
    assert "dropped ID column review (--text review learns its words)" in load_dataset(path).notes
    assert kinds(load_dataset(path, ReadOptions(text=("review",)))) == ["text", "nominal"]


def test_a_folder_for_each_class(write, tmp_path):
    write("films/pos/1.txt", "Très bien, un café à Noël", "cp1252")
    write("films/pos/more/2.txt", "")
    write("films/neg/1.txt", "bad\r\nplot\r\n", "utf-16")
    write("films/neg/.DS_Store", "\0")
    write("films/README", "About")
    data = load_dataset(str(tmp_path / "films"))
    assert list(data.row_labels) == ["neg/1.txt", "pos/1.txt", "pos/more/2.txt"]
    texts, classes = map(cells, data.table.columns)
    assert texts == ["bad\nplot", "Très bien, un café à Noël", None]
    assert classes == ["neg", "pos", "pos"]
    assert len(load_like(write("new/one.txt", "bad,\nbad"), data).table) == 1
    assert list(load_like(str(tmp_path / "new"), data).row_labels) == ["one.txt"]
    with pytest.raises(InputError, match="sub-folder of text files for each class; it has none"):
        load_dataset(str(tmp_path / "new"))


def test_a_folder_can_be_consulted_unless_it_holds_programs(write, tmp_path):
    write("films/pos/1.txt", "a fine plot")
    write("films/neg/2019/1.txt", "a dull plot")
    (tmp_path / "films" / "unsorted").mkdir()
    with Prolog() as session:
        session.consult(tmp_path / "films")
        assert session.query_once('bayes([text="So dull!"], C), example(N, C, _)') == {
            "C": "neg",
            "N": "neg/2019/1.txt",
        }
        write("films/pos/rules.pl", "a.")
        with pytest.raises(PrologError, match="that is a folder"):
            session.consult(tmp_path / "films")


def test_a_frequency_table_is_a_question(write):
    with pytest.raises(Doubt, match=r"(?s)frequency table.*--weight n.*--numeric n"):
        load_dataset(path := write("t.csv", COUNTS))
    cases = load_dataset(path, ReadOptions(weight="n")).expanded()
    assert list(cases.row_labels) == list("111344")
    assert kinds(load_dataset(path, ReadOptions(numeric=("n",), class_column="go")))[1] == "numeric"


@pytest.mark.parametrize("weight", ["-1", "?", "many"])
def test_a_wrong_weight_is_placed(write, weight):
    with pytest.raises(InputError, match=r"t\.csv:4: "):
        load_dataset(write("t.csv", COUNTS.replace(",1", f",{weight}")), ReadOptions(weight="n"))


def test_arff_rows_have_weights(write):
    head = "@relation r\n@attribute a {u,v}\n@attribute c {x,y}\n@data\n"
    for rows in "u,x,{2.5}\nv,y\nv,x {3} % odd\n", "{},{2.5}\n{0 v,1 y}\n{0 v}, {3}\n":
        table = load_dataset(write("t.arff", head + rows)).table
        assert (table.weights.tolist(), cells(table.target)) == ([2.5, 1, 3], ["x", "y", "x"])


@pytest.mark.parametrize("suffix", [".pl", ".csv", ".arff"])
def test_texts_and_weights_are_saved(write, tmp_path, suffix):
    path = write("t.csv", 'note,sky,p,go\n"Hi, there",wet,0.25,no\nso it goes,dry,0.75,yes\n')
    options = ReadOptions(text=("note",), weight="p")
    said = save_dataset(load_dataset(path, options), out := tmp_path / f"out{suffix}")
    if suffix == ".csv":
        assert "--text 1" in said[1]
    given = {".pl": None, ".csv": options, ".arff": ReadOptions(text=("1",))}[suffix]
    saved = load_dataset(str(out), given)
    assert (kinds(saved), saved.table.weights.tolist()) == (["text", "nominal"], [0.25, 0.75])
    assert cells(saved.table.attributes[0]) == ["Hi, there", "so it goes"]

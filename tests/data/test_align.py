import os

import pytest

from bayeslog.data.align import one_row
from bayeslog.data.options import ReadOptions
from bayeslog.files import InputError
from bayeslog.lab.load import load_like

TRAINING = "id,Sky,temp,play\n1,clear,20.5,go\n2,wet,11.5,stay\n3,clear,25,go\n"
MESSAGES = "message,class\nwin a free prize now,spam\nare we still on for lunch,ham\n"
EXPECTED = {"Sky": ["wet", "fog", "clear"], "temp": [1, 2, 1], "play": ["stay", "go", "go"]}


@pytest.fixture
def like(load):
    def read(content, name="new.csv", training=TRAINING, **options):
        return load_like(
            load.save(content, name), load(training, **options), ReadOptions(**options)
        )

    return read


@pytest.fixture
def new_texts(like, load):
    def read(content, name="new.csv"):
        new = like(content, name, training=MESSAGES, text=("message",))
        return load.plain(new.table)["message"]

    return read


@pytest.mark.parametrize(
    "content",
    [
        "play,TEMP,sky\nstay,1,Wet\ngo,2,fog\nGO,1,clear\n",
        "Sky;temp;note;label\nwet;1;x;stay\nfog;2;x;go\nclear;1;x;go\n",
        "7,wet,1,stay\n8,fog,2,go\n9,clear,1,go\n",
        "wet 1 stay\nfog 2 go\nclear 1 go\n",
        "example(1, stay, [temp=1, sky=wet]).\nexample(2, go, [sky=fog, temp=2]).\n"
        "example(3, go, [sky=clear, temp=1]).\n",
        "@relation r\n@attribute temp real\n@attribute Sky {wet,fog,clear}\n"
        "@attribute play {stay,go}\n@data\n1,wet,stay\n2,fog,go\n1,clear,go\n",
    ],
)
def test_columns_and_values_match_by_name(load, like, content):
    table = like(content, "new.txt").table
    assert load.plain(table) == EXPECTED
    assert table.attributes[0].values == ("clear", "wet", "fog")
    assert table.target.codes.tolist() == [1, 0, 0]


@pytest.mark.parametrize(
    "content", ["temp,Sky\n1,wet\n", "wet,1\n", "9,wet,1\n", "Sky,temp,play\nwet,1,\n", "wet,1,?\n"]
)
def test_the_class_may_be_left_out(load, like, content):
    assert load.plain(like(content).table) == {"Sky": ["wet"], "temp": [1], "play": [None]}


def test_a_column_that_is_left_out_is_missing_and_named(load, like):
    dataset = like("Sky\nwet\nclear\n")
    assert load.plain(dataset.table)["temp"] == [None, None]
    assert "no column for temp, play" in dataset.notes


def test_new_rows_skip_the_units_that_the_training_rows_skip(load, like):
    content = "sky,temp,play\n,°C,\nclear,20.5,go\nwet,11.5,stay\nclear,25,go\n"
    assert load.plain(like(content, training=content).table) == load.columns(content)


def test_na_in_new_rows_means_what_it_does_in_the_training_rows(load, like):
    training = "area,sky,temp,play\nEU,wet,1.5,go\nNA,dry,2.5,stay\nAF,wet,3.5,go\n"
    table = like("area,sky,temp\nNA,NA,NA\n", training=training).table
    assert load.plain(table) == {"area": ["NA"], "sky": [None], "temp": [None], "play": [None]}


def test_new_rows_keep_their_ids(like):
    assert list(like("Sky,temp,id\nwet,1,x7\n").row_labels) == ["x7"]
    assert list(like("Sky,temp,id\nwet,1,7.0\n").row_labels) == ["7"]


def test_a_class_in_front_stays_in_front(load, like):
    training = "go,clear,low\nstay,wet,high\ngo,clear,low\n"
    for content, target in ("stay,wet,low\n", "stay"), ("wet,low\n", None):
        table = like(content, training=training, class_column="1").table
        assert load.plain(table) == {"col2": ["wet"], "col3": ["low"], "class": [target]}


def test_a_header_on_the_new_rows_alone_is_skipped(load, like):
    table = like("sky,play\nwet,stay\n", training="clear,go\nwet,stay\nclear,go\n").table
    assert load.plain(table) == {"col1": ["wet"], "class": ["stay"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Sky,tmep\nwet,1\n", "no column temp, as in the training data; did you mean tmep?"),
        ("Sky,temp\nwet,warm\n", "new.csv:2: 'warm' in column temp is not a number"),
        ("wet\nclear\n", "new.csv:1: this row has 1 value, but the training data has 2"),
        ("stay,1,wet\n", "put the columns in the training order"),
    ],
)
def test_rows_that_do_not_fit_are_refused(like, content, message):
    with pytest.raises(InputError, match=message):
        like(content)


@pytest.mark.parametrize(
    ("header", "name"), [("message", "new.csv"), ('"Message"', "new.csv"), ("message", "new.txt")]
)
@pytest.mark.parametrize(
    "texts", [["send a message", "this is spam"], ["win a big prize", "see you", "call me now"]]
)
def test_a_lone_column_of_texts_is_not_split_at_spaces(new_texts, header, name, texts):
    assert new_texts("\n".join([header, *texts]), name) == texts


@pytest.mark.parametrize(
    ("content", "name", "texts"),
    [
        ("message\nhi, see you\nwin a prize\n", "new.csv", ["hi, see you", "win a prize"]),
        ('message\n"two\nlines"\nwin it\n', "new.txt", ["two\nlines", "win it"]),
        ("To win, message\nsee you\n", "new.txt", ["To win, message", "see you"]),
        ("message\tclass\nsee you\tham\nwin it\t\n", "new.txt", ["see you", "win it"]),
        ("\tmessage\n0\tsee you\n1\twin it\n", "new.tsv", ["see you", "win it"]),
        ("message\n0,see you\n1,win it\n", "new.csv", ["see you", "win it"]),
        ('"message"\n"1" "see you"\n"2" "win it"\n', "new.csv", ["see you", "win it"]),
        ("My new messages\nmessage\nsee you\nwin it\n", "new.csv", ["see you", "win it"]),
        ("message,\nsee you,\nwin it,check\ngo,\n", "new.csv", ["see you", "win it", "go"]),
        ("message\nhi, you\n#1 prize\ngo\n", "new.tsv", ["hi, you", "#1 prize", "go"]),
        ("message,\nsee you,ham\nwin it,spam\n", "new.csv", ["see you", "win it"]),
        ("My new messages\nid,message\n1,see you\n2,win\n", "new.csv", ["see you", "win"]),
        ("```csv\nmessage\nsee you\nwin it\n```\n", "new.csv", ["see you", "win it"]),
        ('message\ngo\n"win\t\nit"\nsee\n#a\tb\n', "new.csv", ["go", "win\t\nit", "see", "#a\tb"]),
        ("see you at lunch\n", "new.csv", ["see you at lunch"]),
        ("message;\nhi, see you;\nwin a prize;\n", "new.csv", ["hi, see you", "win a prize"]),
        ("message,\nsee you soon,\nwin it,\n", "new.csv", ["see you soon", "win it"]),
        ('message\n"hi, you"\n"two\nlines"\n', "new.csv", ["hi, you", "two\nlines"]),
        ("message\nwin it\nSource: lunch\n", "new.csv", ["win it", "Source: lunch"]),
        ("see you at lunch\nwin it\n", "new.csv", ["see you at lunch", "win it"]),
        ('"id" "message"\n1 "see you"\n2 "win it"\n', "new.csv", ["see you", "win it"]),
        ("message,sender\nsee you,a\nwin it,b\n", "new.txt", ["see you", "win it"]),
    ],
)
def test_new_texts_are_read_whole_as_people_save_them(new_texts, content, name, texts):
    assert new_texts(content, name) == texts


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("message\nsee you,ham\nwin it,spam\n", "new.csv:2: the rows have one value more than"),
        ("tweet\nsee you at lunch\n", "there is no column message"),
        ("message\n", "there is a header, but no rows"),
    ],
)
def test_a_doubtful_column_of_texts_is_refused(new_texts, content, message):
    with pytest.raises(InputError, match=message):
        new_texts(content)


def test_a_table_of_new_texts_may_come_through_a_pipe(load):
    reader, writer = os.pipe()
    with os.fdopen(writer, "wb") as pipe:
        pipe.write(b"message,class\nsee you,ham\n")
    with os.fdopen(reader, "rb"):
        new = load_like(f"/dev/fd/{reader}", load(MESSAGES, text=("message",)))
    assert load.plain(new.table) == {"message": ["see you"], "class": ["ham"]}


@pytest.mark.parametrize(
    "content",
    [
        "       Sky\nMon  clear\nTue    wet\nWed  clear\n",
        "Sky\nMon,clear\nTue,wet\nWed,clear\n",
        "  Sky\n-------\n clear\n wet\n clear\n(3 rows)\n",
    ],
)
def test_a_lone_column_of_categories_sheds_row_names_and_footers(like, load, content):
    assert load.plain(like(content).table)["Sky"] == ["clear", "wet", "clear"]


def test_decimal_commas_are_not_taken_for_row_names(like, load):
    assert load.plain(like("temp\n0,20\n1,11\n2,9\n").table)["temp"] == [20, 11, 9]
    with pytest.raises(InputError, match="If a value holds the separator, put quotes"):
        like("temp\n20,5\n11,5\n9,2\n")


def test_measurements_whose_class_comes_first_are_not_shifted(like):
    training = "size,mass,class\n12.5,700.5,1\n13.5,990.5,2\n12.1,710.5,1\n"
    with pytest.raises(InputError, match="in the place of size holds the values of class"):
        like("1,12.2,703\n2,13.9,1001\n", training=training)
    with pytest.raises(InputError, match="in the place of size holds the values of class"):
        like("1,12.2,703\n", training=training)
    assert like("2,703,-1\n", training=training).table.attributes[0].numbers.tolist() == [2]
    for unknown in "?", "unknown", "0", "99":
        new = like(f"1,703,{unknown}\n2,1001,{unknown}\n", training=training)
        assert new.table.attributes[0].numbers.tolist() == [1, 2]


def test_a_code_in_another_case_is_asked_about(like):
    training = "gene,class\nAa,p\nAA,q\nBb,q\n"
    assert like("gene\naa\n", training=training, case="keep").table.attributes[0].codes == [3]
    with pytest.raises(InputError, match="'bb' in column gene differs from 'Bb' only in letter"):
        like("gene\nbb\n", training=training.replace("AA", "Aa"))


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"sky": "WET", "Temp": "1,5"}, ["wet", 1.5, None]),
        ({"Sky": "fog", "play": "go"}, ["fog", None, "go"]),
        ([" clear", "?"], ["clear", None, None]),
    ],
)
def test_one_typed_row(load, given, expected):
    row = one_row(load(TRAINING).table, given)
    assert [cell for [cell] in load.plain(row).values()] == expected
    assert row.attributes[0].values[:2] == ("clear", "wet")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"ski": "wet"}, "there is no attribute ski; did you mean Sky?"),
        ({"sky": "wet", "SKY": "clear"}, "Sky is given two values"),
        ({"temp": "warm"}, "temp takes a number"),
        ({"temp": "1,250"}, "temp takes a number"),
        (["wet"], "1 value given for 2 attributes"),
    ],
)
def test_a_mistyped_row_is_explained(load, given, message):
    with pytest.raises(InputError, match=message):
        one_row(load(TRAINING).table, given)


def test_rows_are_weighed_by_the_training_tables_column(like):
    training = "sky,play,n\nwet,stay,3\nclear,go,5\n"
    weighted = like("n,sky\n2,wet\n", training=training, weight="n")
    assert weighted.table.weights.tolist() == [2]
    assert "weights in n, 2 in all" in weighted.notes
    with pytest.raises(InputError, match="'many' in column col3 is not a number"):
        like("wet,stay,many\n", training=training, weight="n")


def test_a_column_without_a_name_is_known_by_its_place(load, like):
    training = "sky,,play\nclear,calm,go\nwet,gale,stay\nwet,calm,go\n"
    table = like("sky,,play\nwet,gale,go\nwet,calm,go\n", training=training).table
    assert load.plain(table)["col2"] == ["gale", "calm"]
    with pytest.raises(InputError, match="there is no column col2"):
        like("play,,sky\ngo,calm,wet\ngo,calm,wet\n", training=training)

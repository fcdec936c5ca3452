"""What pandas writes in these formats is read as its CSV is."""

import pandas as pd
import pytest

FRAME = pd.DataFrame(
    {
        "sky": pd.Categorical(["sun", "wet", None, "sun"] * 5, ["fog", "sun", "wet"]),
        "temp": pd.Series([n / 10 if n != 3 else None for n in range(20)], dtype="float32"),
        "mass": [n * n + 0.25 for n in range(20)],
        "code": [1, 2, 3, 2] * 5,
        "area": ["EU", "NA", "AF", "EU"] * 5,
        "play": ["no", "yes", "yes", "no"] * 5,
    }
)


@pytest.mark.parametrize("orient", ["records", "lines", "columns", "index", "split"])
def test_json(load, orient):
    form = {"orient": "records", "lines": True} if orient == "lines" else {"orient": orient}
    content = FRAME.to_json(double_precision=5, **form)
    assert load.columns(content, "data.json") == load.columns(FRAME.to_csv(index=False))


def test_json_rows_may_be_wrapped_and_nested_and_leave_keys_out(load):
    content = """{"version": 1, "rows": [{"wet": true, "k": "p"},
        {"wet": false, "wind": {"speed": 2.5}, "k": "q"}]}"""
    expected = {"wet": ["true", "false"], "wind.speed": [None, 2.5], "k": ["p", "q"]}
    assert load.columns(content, "data.txt") == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[{"a": 1},\n{"a": }]', "data.json:2: this is not valid JSON"),
        ("[1, 2]", "each row must be an object"),
        ("[]", "no rows"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=range(4),
)
def test_other_json_is_refused(load, content, message):
    assert message in load.error(content, "data.json")


@pytest.mark.parametrize("group", [3, 100])
def test_parquet(load, group):
    frame = FRAME.set_axis([f"d{n}" for n in range(20)])
    dataset = load(frame.to_parquet(row_group_size=group), "data.parquet")
    assert load.plain(dataset.table) == load.columns(FRAME.to_csv(index=False))
    assert dataset.row_labels[:2] == ["d0", "d1"]


def test_a_named_index_comes_first_as_in_csv(load):
    frame = FRAME.rename(columns={"play": "went"}).set_index(["area", "code"])
    dataset = load(frame.to_parquet(), "data.parquet")
    assert dataset.table.target.name == "went"
    assert dataset.reading.names == load(frame.to_csv()).reading.names


def test_a_column_of_periods_does_not_stop_a_parquet_file(load):
    frame = FRAME.assign(area=pd.PeriodIndex(["1971", "1972"] * 10, freq="Y"))
    assert load.columns(frame.to_parquet(), "data.parquet")["area"] == ["1", "2"] * 10


def test_parquet_of_other_types(load):
    frame = pd.DataFrame({"on": pd.to_datetime(["2020-01-01"] * 2), "tags": [[1], None]})
    frame = frame.assign(big=[2**60, 2**60 + 1], class_=[True, False])
    columns = load.columns(frame.to_parquet(), "data.parquet", nominal=("big",))
    assert columns["big"] == [str(2**60), str(2**60 + 1)]
    assert (columns["tags"], columns["class_"]) == (["[1]", None], ["true", "false"])


def test_a_cut_parquet_file_is_refused(load):
    assert "cannot read the Parquet file" in load.error(FRAME.to_parquet()[:-99], "data.parquet")


def test_json_rows_may_be_lists(load):
    content = r'[["sky", "temp", "play"], ["sun\ud83d", 2.5, true], ["wet", null, false]]'
    expected = {"sky": ["sun?", "wet"], "temp": [2.5, None], "play": ["true", "false"]}
    assert load.columns(content, "data.json") == expected

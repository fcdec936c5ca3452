"""What users stored with earlier releases opens whole."""

import json
import pickle
import pickletools
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bayeslog import Prolog
from bayeslog.data.columns import cells
from bayeslog.frontends.cli import main
from bayeslog.lab.load import load_dataset

STORED = Path(__file__).parent / "stored"
EXPECTED = json.loads((STORED / "classifiers.json").read_text())


@pytest.mark.filterwarnings("ignore:.*likelihood 0 in every class")
@pytest.mark.parametrize("name", EXPECTED["predict_proba"])
def test_classifiers_give_their_probabilities_and_are_pickled_anew_as_plain_data(name):
    old = pickle.loads((STORED / "classifiers.pickle").read_bytes())[name]
    saved = pickle.dumps(old)
    for model in old, pickle.loads(saved):
        found = model.predict_proba(pd.DataFrame(EXPECTED["new"]))
        assert found == pytest.approx(np.array(EXPECTED["predict_proba"][name]), abs=1e-8)
    texts = {text for _, text, _ in pickletools.genops(saved) if isinstance(text, str)}
    assert {text for text in texts if text.startswith("bayeslog")} == {"bayeslog"}


def test_an_old_pickle_needs_no_import_first():
    code = "import pickle, sys; pickle.load(open(sys.argv[1], 'rb'))"
    subprocess.run([sys.executable, "-c", code, STORED / "classifiers.pickle"], check=True)


@pytest.mark.parametrize("name", ["days.pl", "days.csv", "days.arff"])
def test_converted_tables(name):
    file = load_dataset(str(STORED / name))
    assert list(file.row_labels) == list("1234567")
    assert [cells(column)[2:4] for column in file.table.columns] == [
        ["rain", "rain"],
        [None, "17.5"],
        ["calm", "=1+1"],
        ["yes", "yes"],
    ]


def test_saved_facts_and_a_recorded_session():
    prolog = Prolog()
    prolog.consult(str(STORED / "saved.pl"))
    assert prolog.query_once("loo(E)")["E"] == pytest.approx(2 / 12)
    assert main(["replay", str(STORED / "session.txt"), "--check"]) == 0

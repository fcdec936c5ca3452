"""Small programs, each with the output that SWI-Prolog 9.0.4 gives."""

import json
from pathlib import Path

import pytest

LINES = [
    line
    for path in sorted(Path(__file__).parent.glob("*.jsonl"))
    for line in path.read_text(encoding="utf-8").splitlines()
]


@pytest.mark.parametrize("case", [json.loads(line) for line in LINES], ids=lambda case: case["id"])
def test_output_matches_swi_prolog(prolog, case):
    prolog.consult(f"{case['program']}\nmain :- {case['goal']}.\n")
    assert prolog.succeeds("main")
    assert prolog.written == case["output"]

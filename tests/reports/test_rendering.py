import json
from html.parser import HTMLParser

import numpy as np
import pytest

from bayeslog.data.dataset import MISSING, Dataset, Nominal, Numeric
from bayeslog.data.schema import Attribute, Schema
from bayeslog.models.catalog import new_model
from bayeslog.models.estimators import ESTIMATORS, LAB
from bayeslog.models.explanation import explain
from bayeslog.reports import charts
from bayeslog.reports.document import Tabulation
from bayeslog.reports.evaluation import evaluation_html
from bayeslog.reports.explanation import explanation_html, explanation_text
from bayeslog.reports.findings import study
from bayeslog.reports.json_values import report_json
from bayeslog.reports.report import report_html, report_text
from bayeslog.reports.text import as_text


def table_of(rows, attributes, values, classes, words=str):
    random = np.random.default_rng(0)

    def column(name, size):
        names = tuple(words(f"{name}{i}") for i in range(size))
        return Nominal(words(name), names, random.integers(0, size, rows))

    numbers = Numeric(words("x"), random.normal(size=rows))
    return Dataset(
        (*(column(f"a{i}_", values) for i in range(attributes)), numbers), column("c", classes)
    )


def explained(rows, row):
    model = new_model(Schema((), Attribute("class")), LAB, str)
    model.add_all(rows)
    return explain(model, row)


def tags_of(html):
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.append(tag)
    parser.feed(html)
    return tags


def test_an_explanation_uses_the_callers_names():
    text = explanation_text(explained([(1, [(2, 3)]), (4, [(2, 5)])], [(2, 3)]), "#{}".format)
    assert "#4 is zeroed by #2 = #3." in text
    assert "#1 has a single row" in text
    assert text.endswith("Prediction: #1\n")


def test_a_product_too_small_for_a_float_is_still_shown():
    yes, no = ([(i, value) for i in range(5000)] for value in "yn")
    text = explanation_text(explained([("a", yes), *[("a", no)] * 9, ("b", no)], yes))
    assert "a: prior * 5000 factors = 9.09e-5001" in text
    assert len(text.splitlines()) < 100


def test_a_number_far_from_every_class_is_shown_briefly():
    model = study(table_of(12, 0, 0, 2), ESTIMATORS["plain"]).model
    text = explanation_text(explain(model, [("x", 1e100)]))
    assert "10^-" in text
    assert max(map(len, text.splitlines())) <= 88


def test_columns_line_up_and_controls_are_spelt_out():
    grid = Tabulation(["name", "n"], [["晴れ", "1"], ["a\n\x1b", "22"]], "<>")
    assert as_text([grid]).splitlines() == ["name      n", "晴れ      1", "a\\n\\x1b  22"]


def test_a_big_table_gives_a_short_report_unless_everything_is_wanted():
    findings = study(table_of(400, 40, 10, 50), ESTIMATORS["plain"])
    short = report_text(findings)
    assert short.isascii()
    assert len(short.splitlines()) < 500
    assert max(map(len, short.splitlines())) <= 100
    assert report_text(findings, everything=True).count("P[a39_ = ") >= 10 * len(findings.classes)


def test_users_text_stays_text_in_html():
    pytest.importorskip("matplotlib")
    table = table_of(12, 2, 3, 2, words=lambda word: f"<b>$\\x{word}$晴")
    findings = study(table, LAB._replace(numbers="floored"), ["<b>"] * 12, [table.row(0)])
    pieces = [
        report_html(findings),
        evaluation_html(findings.left_out, findings.labels),
        explanation_html(findings.explanations[0]),
    ]
    assert tags_of(pieces[0]).count("svg") == 4
    for html in pieces:
        assert "&lt;b&gt;$\\xc0$晴" in html
        assert "b" not in tags_of(html)


def test_a_fragment_does_without_charts_if_matplotlib_is_missing(monkeypatch):
    monkeypatch.setattr(charts, "can_draw", lambda: False)
    tags = tags_of(report_html(study(table_of(12, 2, 3, 2), LAB)))
    assert "table" in tags
    assert "svg" not in tags


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ESTIMATORS)
@pytest.mark.parametrize("rows", [1, 2, 5])
def test_tables_with_next_to_nothing_in_them(name, rows):
    columns = (
        Nominal("blank", (), np.full(rows, MISSING)),
        Nominal("same", ("v", "unused"), np.zeros(rows, int)),
        Numeric("none", np.full(rows, np.nan)),
        Numeric("flat", np.full(rows, 0.1)),
    )
    for attributes in columns, ():
        table = Dataset(attributes, Nominal("class", ("a", "b"), np.zeros(rows, int)))
        findings = study(table, ESTIMATORS[name], instances=[table.row(0)])
        assert f"Correct  {rows} of {rows}" in report_text(findings)
        assert "nan" not in report_text(findings).lower()
        assert json.loads(json.dumps(report_json(findings), allow_nan=False))["correct"] == rows

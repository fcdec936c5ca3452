"""The worked product for one row. Nothing here needs numpy.

`name` gives the text of a class, an attribute or a value, for callers whose keys are not text.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from bayeslog.data.schema import Pair
from bayeslog.models.explanation import Contribution, Explanation
from bayeslog.models.factors import Bin, Density, Factor, Ratio
from bayeslog.models.flips import Flip
from bayeslog.models.model import ABSENT, Label
from bayeslog.reports.decision import decision_lines
from bayeslog.reports.document import Bar, Block, Cell, Fold, Lines, Paragraph, Tabulation
from bayeslog.reports.text import as_text
from bayeslog.reports.wording import (
    FLOORED,
    Naming,
    brief,
    condition,
    curve,
    decimal,
    from_log,
    number_rule,
    plain_name,
    some,
    worked,
)

_MOST_CLASSES = 6
_MOST_TERMS = 30
_LONGEST_CHAIN = 12
_LONGEST_FRACTION = 10**12


def explanation_text(explanation: Explanation, name: Naming = plain_name) -> str:
    return as_text(explanation_blocks(explanation, name))


def explanation_html(explanation: Explanation, name: Naming = plain_name) -> str:
    from bayeslog.reports.html import as_html

    return as_html(explanation_blocks(explanation, name))


def explanation_blocks(
    explanation: Explanation, name: Naming = plain_name, with_rule: bool = True
) -> list[Block]:
    """`with_rule` names the rule for numbers, which a longer printout has already done."""
    classes, terms = _shown_classes(explanation), _shown_terms(explanation)
    blocks: list[Block] = [_factor_grid(explanation, classes, terms, name)]
    if len(terms) < len(explanation.terms):
        total = len(explanation.terms)
        what = "factors" if explanation.texts else "attributes"
        blocks.append(Paragraph(f"These are the {len(terms)} strongest of {total} {what}."))
    if len(classes) < len(explanation.priors):
        total = len(explanation.priors)
        blocks.append(Paragraph(f"These are the {len(classes)} likeliest of {total} classes."))
    if curves := _curves(classes, terms, name):
        blocks += [Paragraph(number_rule(explanation.estimator))] * with_rule + curves
    blocks += _averaged(explanation, classes, name)
    blocks += _pull_grid(explanation, terms, name)
    blocks.append(Lines([f"{name(c)}: {product_line(explanation, c)}" for c in classes]))
    if not explanation.prediction.all_zero:
        blocks.append(Lines(list(_normalised(explanation, classes, name))))
    notes = [
        *_skips(explanation, name),
        *zeroings(explanation, name),
        *_thin_support(explanation, name),
        *decision_lines(explanation, classes, name),
    ]
    return [*blocks, Lines([*notes, verdict(explanation, name)])]


def product_line(explanation: Explanation, label: Label) -> str:
    """Such as `9/14 * 3/9 * 3/9 = 1/14 = 0.0714286`."""
    steps = []
    if parts := explanation.averaged:
        products = [part.products.get(label) for part in parts]
        summed = f"({' + '.join(map(str, products))}) / {len(parts)}"
        is_brief = len(parts) <= 6 and all(map(_is_short, products))
        steps.append(summed if is_brief else f"the mean of {len(parts)} products")
    elif len(explanation.terms) > _LONGEST_CHAIN:
        steps.append(f"prior * {len(explanation.terms)} factors")
    else:
        factors = [explanation.priors[label], *(term.factors[label] for term in explanation.terms)]
        steps.append(" * ".join(map(brief, factors)))
    if _is_short(product := explanation.products.get(label)):
        steps.append(str(product))
    steps.append(from_log(explanation.log_products[label]))
    return " = ".join(dict.fromkeys(steps))


def _curves(classes: list[Label], terms: list[Contribution], name: Naming) -> list[Block]:
    """The mean and deviation behind each density."""
    found = [
        (f"{name(term.attribute)} | {name(label)}", factor.normal)
        for term in terms
        for label in classes
        if isinstance(factor := term.factors[label], Density)
    ]
    blocks: list[Block] = []
    if found:
        rows = [[given, curve(normal)] for given, normal in found]
        blocks.append(Fold(f"{len(rows)} normal curves", [Tabulation([], rows)]))
    return blocks + [Paragraph(FLOORED)] * any(normal.is_floored for _, normal in found)


def _averaged(explanation: Explanation, classes: list[Label], name: Naming) -> list[Block]:
    if not (parts := explanation.averaged):
        return []
    lines = []
    for part in parts[:_MOST_TERMS]:
        lines += [f"Given {_pair(term.given, name)}:" for term in part.terms if term.given][:1]
        lines += (f"  {name(c)}: {product_line(part, c)}" for c in classes)
    opening = (
        "Each value in turn keeps that factor, while the others are counted only in the rows that"
        " have it. The likelihood is the mean of these products."
    )
    return [Paragraph(opening), Fold(f"{len(parts)} products for each class", [Lines(lines)])]


def _skips(explanation: Explanation, name: Naming) -> Iterator[str]:
    skipped = set(explanation.skipped)
    if words := [
        name(word) for attribute, word in explanation.unseen if attribute in explanation.texts
    ]:
        yield f"Skipped, as no training text has them: {some(words, len(words), 6)}."
    values = [pair for pair in explanation.unseen if pair[0] not in explanation.texts]
    for pair in values[:_MOST_TERMS]:
        outcome = ", so it is skipped" if pair in skipped else ""
        yield f"{_pair(pair, name)} was never seen in the training rows{outcome}."
    if (more := len(values) - _MOST_TERMS) > 0:
        yield f"{more} more values were never seen."
    unseen = set(explanation.unseen)
    if idle := [name(pair[0]) for pair in explanation.skipped if pair not in unseen]:
        yield f"Skipped, as the training rows do not vary in it: {some(idle, len(idle))}."


def zeroings(explanation: Explanation, name: Naming = plain_name) -> Iterator[str]:
    """Which pair zeroed which class."""
    for label in _shown_classes(explanation):
        if pairs := explanation.zeroed.get(label):
            causes = some((_pair(pair, name) for pair in pairs), len(pairs), most=6)
            yield f"{name(label)} is zeroed by {causes}."


def verdict(explanation: Explanation, name: Naming = plain_name) -> str:
    label, _, tied, all_zero = explanation.prediction
    if all_zero:
        fallback = "" if label is None else f" The lab's rule names the last class, {name(label)}."
        return f"Every likelihood is 0, so no class won.{fallback}"
    if not tied:
        return f"Prediction: {name(label)}"
    place = "last" if explanation.estimator.ties == "last" else "first"
    by_rule = label == tied[-1 if place == "last" else 0]
    cause = f"the {place} class takes it" if by_rule else "rounding in the product decides it"
    return f"Prediction: {name(label)} (a tie between {some(map(name, tied), len(tied))}; {cause})"


def flip_blocks(flips: Sequence[Flip], name: Naming = plain_name) -> list[Block]:
    if not flips:
        return [Paragraph("No change of values flips the class.")]
    lines = []
    for changes, prediction in flips:
        steps = (f"{name(a)} from {name(old)} to {name(new)}" for a, old, new in changes)
        share = prediction.probabilities[prediction.label]
        outcome = "every likelihood 0" if prediction.all_zero else decimal(share)
        lines.append(f"  {some(steps, len(changes), 20)} -> {name(prediction.label)} ({outcome})")
    return [Lines([f"Smallest change{'s' * (len(flips) > 1)} to flip the class:", *lines])]


def _shown_classes(explanation: Explanation) -> list[Label]:
    shown = set(explanation.standings[:_MOST_CLASSES]) | {explanation.prediction.label}
    return [label for label in explanation.priors if label in shown]


def _shown_terms(explanation: Explanation) -> list[Contribution]:
    terms = explanation.terms
    if len(terms) <= _MOST_TERMS:
        return terms
    return sorted(terms, key=lambda term: -abs(term.pull))[:_MOST_TERMS]


def _factor_grid(
    explanation: Explanation, classes: list[Label], terms: list[Contribution], name: Naming
) -> Tabulation:
    def cell(factor: Factor) -> str:
        return worked(factor) if len(classes) <= 3 else brief(factor)

    rows = [["prior", *(cell(explanation.priors[label]) for label in classes)]]
    for term in terms:
        pair = _term(explanation, term, name)
        pair += f" in {term.within}" if term.within else ""
        pair += f" | {name(term.given[0])}" if term.given else ""
        rows.append([pair, *(cell(term.factors[label]) for label in classes)])
    return Tabulation(["", *map(name, classes)], rows, "<>")


def _pull_grid(explanation: Explanation, terms: list[Contribution], name: Naming) -> list[Block]:
    if len(explanation.standings) < 2:
        return []
    leader, rival = map(name, explanation.standings[:2])
    # The sides follow the order of the classes, whichever leads.
    left, right = (label for label in explanation.priors if label in explanation.standings[:2])
    side = 1 if right == explanation.standings[0] else -1
    pulls = [("prior", explanation.prior_pull)]
    pulls += ((_term(explanation, term, name), term.pull) for term in terms)
    # A finite pull stays visibly shorter than one that rules a class out.
    longest = max([2.0, *(abs(pull) for _, pull in pulls if math.isfinite(pull))]) * 8 / 7
    rows: list[list[Cell]] = []
    for label, pull in pulls:
        favoured, other = (leader, rival) if pull > 0 else (rival, leader)
        if math.isinf(pull):
            meaning = f"rules out {other}"
        elif abs(pull) < 1e-9:
            meaning = "neither"
        else:
            meaning = f"x{from_log(abs(pull) * math.log(2), 3)} for {favoured}"
        rows.append([label, Bar(min(max(side * pull / longest, -1), 1), signed=True), meaning])
    blocks: list[Block] = [Paragraph(f"Pull towards {name(left)} (left) or {name(right)} (right):")]
    if any(explanation.texts.values()):
        from bayeslog.reports.words import marked_texts

        blocks += marked_texts(explanation, left, right, name)
    return [*blocks, Tabulation([], rows)]


def _normalised(explanation: Explanation, classes: list[Label], name: Naming) -> Iterator[str]:
    products = explanation.products
    exact = bool(products) and all(map(_is_short, products.values()))
    total = sum(products.values(), Fraction()) if exact else None
    for label in classes:
        steps = [f"P_{name(label)}"]
        if total and products[label] and _is_short(share := products[label] / total):
            if len(products) <= 3:
                steps.append(f"({products[label]}) / ({' + '.join(map(str, products.values()))})")
            if share != 1:
                steps.append(str(share))
        yield " = ".join([*steps, decimal(explanation.prediction.probabilities[label], 6)])


def _thin_support(explanation: Explanation, name: Naming) -> Iterator[str]:
    """Why an unsmoothed winner may lose when one row is left out."""
    label, settings = explanation.prediction.label, explanation.estimator
    if explanation.prediction.all_zero or settings.is_smoothed:
        return
    lone = [
        _pair((term.attribute, term.value), name)
        for term in explanation.terms
        if isinstance(factor := term.factors[label], Ratio) and factor.hits == 1
    ]
    if explanation.priors[label].hits == 1 and not settings.priors:
        yield f"{name(label)} has a single row: leave it out, and the class cannot be predicted."
    elif lone:
        yield f"{name(label)} has a count of only 1 for {some(lone, len(lone), 4)}:"
        yield f"  leave out the one row behind such a count, and {name(label)} is zeroed."


def _pair(pair: Pair, name: Naming) -> str:
    if isinstance(pair[1], Bin):
        return condition(name(pair[0]), pair[1])
    return f"{name(pair[0])} = {'?' if pair[1] is ABSENT else name(pair[1])}"


def _term(explanation: Explanation, term: Contribution, name: Naming) -> str:
    if term.attribute in explanation.texts:
        return f"{name(term.attribute)}: {name(term.value)}"
    return _pair((term.attribute, term.value), name)


def _is_short(fraction: Fraction | None) -> bool:
    return fraction is not None and max(fraction.as_integer_ratio()) < _LONGEST_FRACTION

"""Times bayeslog beside its peers, checks that the answers agree, and prints a Markdown table.

A peer that is not installed is skipped. Set CLAUSAL to the `clausal` command if it is not on the
path, and WEKA_JAR if Weka is not where Debian puts it.
"""

import argparse
import tempfile
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import lab
import marking
import programs
import startup
import tables
from measuring import Row, duration, skipped


def classifier(folder: Path) -> Iterator[Row]:
    work = "NaiveBayesClassifier, a million rows"
    if not (find_spec("sklearn") and find_spec("pandas")):
        yield skipped(work, "scikit-learn")
        return
    import estimator

    for each in estimator.timings():
        outcome = f"{each.ratio:.2f} of its time"
        yield Row(
            f"{work}, {each.work}", duration(each.ours), each.peer, duration(each.theirs), outcome
        )


# The last uses this process's memory, which would count towards the peak of any that it starts.
PARTS = {
    "lab": lab.leave_one_out,
    "measurements": lab.measurements,
    "loading": lab.loading,
    "tables": tables.evaluate,
    "text": tables.text,
    "dependence": tables.dependence,
    "classic": programs.classic,
    "coursework": programs.coursework,
    "stateful": programs.stateful,
    "tabling": programs.tabling,
    "constraints": programs.constraints,
    "marking": marking.marking,
    "startup": startup.startup,
    "classifier": classifier,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, metavar="PART")
    about = "time only the .pl files in this folder, each of which defines top/0"
    parser.add_argument("--programs", type=Path, metavar="FOLDER", help=about)
    options = parser.parse_args()
    parts = [PARTS[name] for name in PARTS if name in options.only]
    if options.programs:
        if not any(options.programs.glob("*.pl")):
            parser.error(f"there is no .pl file in {options.programs}")
        parts = [partial(programs.outside, options.programs)]
    print("| Work | bayeslog | Peer | Peer's time | Outcome |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for part in parts:
            for row in part(Path(folder)):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()

"""How a layer above adds to the Prolog, which knows nothing of that layer."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from bayeslog.prolog.database.declarations import Indicator
from bayeslog.prolog.terms.pair_lists import SplitFact
from bayeslog.prolog.terms.types import Term, Var


class Hooks:
    """Adds nothing. To add something, make a subclass the engine's `hooks`."""

    # Lines for the overview that help/0 prints.
    first_queries = ""
    # What to say when one of these predicates is called and nobody has defined it.
    advice_on_unknown: Mapping[Indicator, str] = {}
    # Folders of files that can be consulted by name from anywhere.
    bundled_folders: tuple[Path, ...] = ()
    # By name without .pl, the programs that need no loading, with the reason.
    built_in_programs: Mapping[str, str] = {}
    # The suffixes of the files that `facts_in` reads.
    suffixes: frozenset[str] = frozenset()

    def is_data_folder(self, path: Path) -> bool:
        """Whether `facts_in` reads this folder."""
        return False

    def facts_in(
        self, path: Path, text: Callable[[], str], options: Mapping[str, Term]
    ) -> Iterable[SplitFact] | None:
        """The ground facts that a file stands for, or None if it is Prolog text.

        The options are those given to load_files/2.
        """
        return None

    def before_consulting(self, source: str, text: str) -> None:
        """Called with Prolog text that is about to be loaded."""

    def check_clause(self, term: Term, variables: Mapping[str, Var]) -> None:
        """Raise a PrologError to refuse a clause that was read with these named variables."""

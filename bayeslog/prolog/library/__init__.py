"""The built-in predicates, in Python and in Prolog, with one package for each help topic.

A topic's title is its package's docstring. `loader/library.py` finds what each file declares.
"""

from typing import Final

# In the order in which the help lists them.
TOPICS: Final = tuple(
    f"{__name__}.{topic}"
    for topic in (
        "programs",
        "control",
        "database",
        "solutions",
        "tabling",
        "terms",
        "numbers",
        "text",
        "lists",
        "structures",
        "constraints",
        "grammars",
        "io",
        "files",
        "system",
        "testing",
    )
)

"""Naive Bayes: text as a bag of words."""

from bayeslog.data.tokens import words_of
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Text
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.types import Term, make_list


@builtin("bag_of_words(+Text, -Pairs) is det")
@builtin("bag_of_words(+Text, -Pairs, +Attribute) is det")
def bag_of_words(m: Machine, text: Text, pairs: Term, attribute: Term = "word") -> bool:
    """Pairs has `word=Word`, or `Attribute=Word`, for each word of Text in lower case: a row for
    example/3 or bayes/3. With the option `words(count)`, `words(binary)` or `words(bernoulli)`,
    an attribute that rows repeat is learnt as a bag of words.

    ?- bag_of_words("Buy now, buy!", Pairs).
    Pairs = [word=buy, word=now, word=buy]
    """
    return m.unify(pairs, make_list([("=", attribute, word) for word in words_of(text)]))

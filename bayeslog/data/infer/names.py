"""What a column's name says about it."""

import re

from bayeslog.data.words import folded

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+")


class Names:
    """A family of names, given as patterns with blanks between them."""

    def __init__(self, patterns: str) -> None:
        self._pattern = re.compile("|".join(patterns.split()))

    def match(self, name: str) -> bool:
        """Whether the whole name is one of these, whatever its case and punctuation."""
        return bool(self._pattern.fullmatch(re.sub(r"[\W_]+", "", folded(name))))

    def occur_in(self, name: str) -> bool:
        """Whether the name or any word of it, as in `HeartDisease`, is one of these."""
        return any(map(self.match, [name, *words_of(name)]))


def words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


ONLY_A_CLASS = Names("target classlabel survived play(tennis|golf|ball)?")
CLASS = Names("class(es|name)? clase classe klasse label")
# The class, if it is at an end or the last column cannot be.
VERDICT = Names("outcome decision diagnosis")
# Seldom an attribute, wherever the column stands.
OUTCOME = Names("""species default(ed)? churn(ed)? attrition(flag)? exited (is)?fraud (is)?spam y
    purchased? approved accepted admit(ted)? response result survival died death quality left
    satisfaction deposit subscribed converted clicked (is)?cancell?ed (is)?promoted recurred hired
    placed bankrupt loanstatus personalloan creditability machinefailure transported
    pass(ed)? buys? bought lived stolen cheat evade edible poisonous""")
# At either end of a table these are outcomes too, but between the ends they are often attributes.
CONDITION = Names("disease diabetes cancer stroke risk party lette?r digit")
KIND = Names("""type category kind group status grade rating stars level range stage severity
    variety cultivar segment cluster method health index num choice""")
ATTRIBUTE = Names("""age year month day date time season region country city state job occupation
    education race embarked size count number freq(uency)? fold split partition train(ing)? set""")
REMARKS = Names("remarks? comments? notes")
# These say nothing about the class, but do show a header in a table of a few rows.
EVERYDAY = Names("""sex gender name outlook weather sky temp(erature)? humidity colou?r shape
    texture taste height weight income price animal fruit""")
ANSWERS = Names("y(es)? no? t(rue)? f(alse)? maybe unknown s[ií] ja nein oui non sim n[aã]o")


def is_class_name(name: str) -> bool:
    return ONLY_A_CLASS.match(name) or CLASS.match(name) or VERDICT.match(name)


def suggests_class(name: str) -> bool:
    return any(names.occur_in(name) for names in (ONLY_A_CLASS, CLASS, VERDICT, OUTCOME, CONDITION))


def is_familiar(name: str) -> bool:
    """Whether a word is much more often the name of a column than a value."""
    families = OUTCOME, KIND, REMARKS, ATTRIBUTE, EVERYDAY
    return is_class_name(name) or any(each.match(name) for each in families)

"""Hashes of terms, which are the same in any session."""

from hashlib import sha1
from zlib import crc32

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.order import variant_key
from bayeslog.prolog.terms.traverse import is_ground
from bayeslog.prolog.terms.types import Term

_SHORT_HASH_DIGITS = 6


def _spelled(term: Term) -> bytes:
    return ascii([hex(part) if type(part) is int else part for part in variant_key(term)]).encode()


def _digest(term: Term) -> str:
    return sha1(_spelled(term), usedforsecurity=False).hexdigest()


@builtin("term_hash(?Term, -Hash) is det", pure=True)
def term_hash(m: Machine, term: Term, number: Term) -> bool:
    """Hash is an integer that equal terms share, in any session. It stays unbound unless Term is
    ground.

    ?- term_hash(f(a), _H), term_hash(f(a), _H).
    Yes
    """
    return not is_ground(term) or m.unify(number, crc32(_spelled(term)) & 0xFFFFFF)


@builtin("variant_sha1(?Term, -Hash) is det", pure=True)
def variant_sha1(m: Machine, term: Term, digest: Term) -> bool:
    """Hash is an atom of 40 hexadecimal digits that stands for Term and its variants.

    ?- variant_sha1(f(_X, _X), _H), variant_sha1(f(_Y, _Y), _H).
    Yes
    """
    return m.unify(digest, _digest(term))


@builtin("variant_hash(?Term, -Hash) is det", pure=True)
def variant_hash(m: Machine, term: Term, number: Term) -> bool:
    """Hash is an integer of 24 bits that variants share.

    ?- variant_hash(f(_), _H), variant_hash(f(_), _H).
    Yes
    """
    return m.unify(number, int(_digest(term)[:_SHORT_HASH_DIGITS], 16))

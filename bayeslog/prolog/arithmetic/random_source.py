"""Random numbers, drawn so that a seed gives the same ones as in SWI-Prolog.

It takes them from GMP, whose generator is the Mersenne Twister, as Python's is. The two differ in
how a seed becomes a state, and in how the bits become numbers.
"""

from typing import Final

from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.running import running_engine

_STATE_WORDS: Final = 624
_WORDS_TO_SKIP: Final = 1376
_SEED_EXPONENT: Final = 0x40118124
_STATE_BITS: Final = 19937


class RandomSource:
    def __init__(self, engine: Engine) -> None:
        from random import Random

        self._twister = Random()

    def seed(self, number: int | None) -> None:
        """With None, start from a state that nobody can foresee."""
        if number is None:
            self._twister.seed()
            return
        if number < 0:
            number %= 1 << 64
        base = number % ((1 << _STATE_BITS) - 20027) + 2
        bits = pow(base, _SEED_EXPONENT, (1 << _STATE_BITS) - 20023)
        words = [bits >> 32 * place & 0xFFFFFFFF for place in range(_STATE_WORDS - 1)]
        self._twister.setstate((3, (bits >> _STATE_BITS - 1 << 31, *words, _STATE_WORDS), None))
        self._twister.getrandbits(32 * _WORDS_TO_SKIP)

    def below(self, bound: int) -> int:
        """An integer from 0 to `bound - 1`."""
        size = (bound - 1).bit_length()
        whole_words, mask = size + 31 & -32, (1 << size) - 1
        while (number := self._twister.getrandbits(whole_words) & mask) >= bound:
            pass
        return number

    def fraction(self) -> float:
        """A float between 0 and 1."""
        while not (bits := self._twister.getrandbits(64)):
            pass
        # Cut to a float's 53 bits, as rounding might give 1.
        spare = max(0, bits.bit_length() - 53)
        return (bits >> spare << spare) / 2**64


def random_source() -> RandomSource:
    """The running session's own."""
    return running_engine.get().part(RandomSource)

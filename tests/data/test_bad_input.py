"""Whatever a file holds, reading it gives a table or an InputError."""

import gzip
import os
import random
from contextlib import suppress

import pytest

from bayeslog.data import limits
from bayeslog.data.columns import length
from bayeslog.data.dataset import Nominal
from bayeslog.files import InputError
from bayeslog.lab.load import load_dataset, load_like

SEEDS = {
    "a.csv": 'Days\nid,sky,temp,play\n1,"a, b",1.5,no\n2,wet,2.5,yes\n3,wet,?,no\n4,Wet,7,no\n',
    "a.txt": "sun  1,5\tno\nwet  2,5\tyes\nwet  3\tno\n",
    "a.arff": "@relation r\n@attribute a {x,'y z'}\n@attribute n real\n@attribute s string\n"
    "@attribute c {p,q}\n@data\nx,1,u,p\n'y z',?,v,q\n",
    "b.arff": "@relation r\n@attribute n real\n@attribute c {p,q}\n@data\n" + "{0 1,1 q}\n{}\n" * 6,
    "a.tab": "name\tn\tsky\tk\ns\tc\twet dry\td\nmeta\t\t\tclass\nu\t1\twet\tp\nv\t2\tdry\tq\n",
    "a.json": '[{"a": "x", "n": 1.5, "class": "p"}, {"a": {"b": [1]}, "n": null, "class": "q"}]',
    "a.pl": "%table: attribute(n, 'N', numeric).\n%table: class(c, [go]).\n:- op(9, xfx, of).\n"
    "example(1, go, [a=x, n=1.5]).\nexample(2, stay, [a=_, n=2]).\ntest(3, go, [a=y]).\n",
}
PIECES = [*",;\t |\"'\n\r{}[]()%?\\=.-_#0", "é", "\0", "\ufeff", "NA", "1e999", "@data", "²", "٣"]
OPTIONS = [{}, {}, {}, {"header": False}, {"class_column": "1"}, {"nominal": ("all",)}]


def mutated(text, rng):
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(text) + 1)
        end = start + rng.choice([0, 0, 1, 1, 3, 12, 60])
        other = rng.randrange(len(text) + 1)
        piece = rng.choice(["", rng.choice(PIECES), rng.choice(PIECES), text[other : other + 9]])
        text = text[:start] + piece + text[end:]
    return text


def check(table):
    assert len(table) > 0
    assert len({column.name for column in table.columns}) == len(table.columns)
    for column in table.columns:
        assert length(column) == len(table)
        if isinstance(column, Nominal):
            assert len(set(column.values)) == len(column.values)
            assert -1 <= column.codes.min() <= column.codes.max() < len(column.values)


@pytest.mark.parametrize("name", SEEDS)
def test_damaged_files(load, name, rounds=120, seed=0):
    rng, training, read = random.Random(seed), load(SEEDS[name], name), 0
    for _ in range(rounds):
        content = mutated(SEEDS[name], rng)
        with suppress(InputError):
            check(load(content, name, **rng.choice(OPTIONS)).table)
            read += 1
        with suppress(InputError):
            check(load_like(load.save(content, name), training).table)
    assert 0 < read < rounds


def test_a_gzip_bomb_is_refused(load):
    bomb = gzip.compress(b"a,b\n" * (1 << 18)) * 10_000
    assert "unpacks to more than" in load.error(bomb, "data.csv.gz")


def test_a_cut_gzip_file_is_refused(load):
    assert "damaged" in load.error(gzip.compress(b"a,b\n" * 99)[:-9], "data.csv.gz")


@pytest.mark.skipif(not os.access("/dev/zero", os.R_OK), reason="needs an endless device")
def test_an_endless_stream_is_refused():
    with pytest.raises(InputError, match=":1: the line is longer"):
        load_dataset("/dev/zero")


def test_absurd_shapes_are_refused(load):
    assert "the limit is 100,000" in load.error("a," * 200_000 + "b\n")
    assert ":2: the line is longer" in load.error("a,b\n" + "x" * (limits.MAX_LINE_BYTES + 1))
    header = "".join(f"@attribute a{n} real\n" for n in range(5000))
    assert "250,000,000 cells" in load.error(f"{header}@data\n" + "{}\n" * 60_000)

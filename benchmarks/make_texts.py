"""Writes so many short messages as CSV: words by Zipf's law, with capitals and punctuation."""

import csv
import sys
from pathlib import Path

import numpy as np

VOCABULARY, CLASSES = 50_000, ("ham", "spam")

rows, path = int(sys.argv[1]), Path(sys.argv[2])
random = np.random.default_rng(0)
letters = list("abcdefghijklmnopqrstuvwxyz")
words = np.array(
    ["".join(random.choice(letters, random.integers(2, 10))) for _ in range(VOCABULARY)], object
)
labels, lengths = random.integers(len(CLASSES), size=rows), random.integers(5, 30, rows)
owners, drawn = np.repeat(labels, lengths), np.empty(lengths.sum(), object)
for code in range(len(CLASSES)):
    shares = random.lognormal(0, 0.4, VOCABULARY) / np.arange(1, VOCABULARY + 1)
    drawn[owners == code] = random.choice(words, (owners == code).sum(), p=shares / shares.sum())
drawn += random.choice(
    np.array(["", ",", "!", "'s"], object), len(drawn), p=[0.9, 0.06, 0.02, 0.02]
)
with path.open("w", newline="") as file:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(["text", "class"])
    for label, own in zip(labels, np.split(drawn, np.cumsum(lengths)[:-1]), strict=True):
        writer.writerow([f"{' '.join(own).capitalize()}.", CLASSES[label]])

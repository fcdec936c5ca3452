"""The quickest way that we know to cross-validate a table in scikit-learn: CSV NUMERIC_COLUMNS."""

import sys

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import CategoricalNB, GaussianNB

path, numeric = sys.argv[1], int(sys.argv[2])
names = pd.read_csv(path, nrows=0).columns
frame = pd.read_csv(path, dtype=dict.fromkeys(names[numeric:], "category"))
*codes, labels = (frame[name].cat.codes.to_numpy() for name in names[numeric:])
parts = [(GaussianNB(), frame[names[:numeric]].to_numpy())] if numeric else []
parts += [(CategoricalNB(), np.column_stack(codes))] if codes else []
correct = 0
for train, test in StratifiedKFold(10).split(labels, labels):
    logs = sum(nb.fit(X[train], labels[train]).predict_joint_log_proba(X[test]) for nb, X in parts)
    # Each part has counted the priors.
    logs -= (len(parts) - 1) * np.log(np.bincount(labels[train]))
    correct += (logs.argmax(axis=1) == labels[test]).sum()
print(correct)

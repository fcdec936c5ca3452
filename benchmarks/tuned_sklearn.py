"""The quickest way that we know to cross-validate a nominal table in scikit-learn."""

import sys

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import CategoricalNB

frame = pd.read_csv(sys.argv[1], dtype="category")
*columns, labels = (frame[name].cat.codes.to_numpy() for name in frame)
predicted = cross_val_predict(
    CategoricalNB(), np.column_stack(columns), labels, cv=StratifiedKFold(10)
)
print((predicted == labels).sum())

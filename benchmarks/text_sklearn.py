"""Cross-validates texts in scikit-learn, vectorising them only once."""

import sys

import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import MultinomialNB

frame = pd.read_csv(sys.argv[1], dtype={"class": "category"})
counts, labels = CountVectorizer().fit_transform(frame["text"]), frame["class"].cat.codes.to_numpy()
print((cross_val_predict(MultinomialNB(), counts, labels, cv=StratifiedKFold(10)) == labels).sum())

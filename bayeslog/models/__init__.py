"""Bayesian classifiers, with no knowledge of Prolog.

`model.Model` is the protocol, `naive` and `lab` are models, and `distributions` has a class for
each kind of column. `estimators` holds the settings, and `catalog` turns them into a model. The
other files explain and test any model through the protocol.
"""

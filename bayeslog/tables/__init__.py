"""Delimited text, ARFF and spreadsheets as coded columns. Knows no Prolog."""

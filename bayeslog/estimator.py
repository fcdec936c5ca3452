"""A pickle from release 0.1.0 imports this first, on its way to the modules of that release."""

from bayeslog.frontends.classifier.classifier import NaiveBayesClassifier
from bayeslog.frontends.classifier.format1 import provide_old_modules

provide_old_modules(NaiveBayesClassifier)

"""Classifiers of relations: their features, evaluation, training and predictions."""

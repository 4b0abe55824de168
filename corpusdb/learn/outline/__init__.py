"""Choosing a few rules that explain the data together."""

"""Measuring extraction and lemmatization against gold data."""

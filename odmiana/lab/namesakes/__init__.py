"""Scoring and training the grouping of namesakes."""

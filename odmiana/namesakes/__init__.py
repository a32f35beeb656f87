"""Grouping documents by which of a name's bearers they are about. docs/namesakes.md describes the methods."""

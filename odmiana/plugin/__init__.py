"""Queries: parsing them, searching our own index, and rewriting them for an application's index."""

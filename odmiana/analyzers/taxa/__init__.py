"""Taxonomic names: the cascade's second kind of name."""

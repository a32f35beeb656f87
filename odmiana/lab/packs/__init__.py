"""From dictionaries and name lists to the tables of a pack."""

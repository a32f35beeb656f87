"""Building packs and measuring them. Searching and indexing need nothing from here."""

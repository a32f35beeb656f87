"""A name, its forms, and how two names are compared. Nothing here needs an index or numpy."""

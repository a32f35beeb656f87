"""Finding taxonomic names by rules, and by what each document teaches."""

"""Training the tagger's networks."""

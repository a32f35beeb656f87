"""From the places of names to a document's people: boundaries, readings in context, and linking."""

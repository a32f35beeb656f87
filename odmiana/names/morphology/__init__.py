"""From a written name to its base form, and back to any case."""

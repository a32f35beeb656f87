"""What Odmiana serves over HTTP."""

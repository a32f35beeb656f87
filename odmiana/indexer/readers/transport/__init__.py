"""From what a user names to streams of bytes or text, whatever their format."""

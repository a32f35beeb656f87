"""Search bodies rewritten to find every form of a name, on an index that we did not build."""

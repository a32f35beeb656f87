"""String metrics and the matching algorithms of Piskorski, Wieloch and Sydow. docs/matching.md describes them."""

"""Measuring name matching by the protocol of Piskorski, Wieloch and Sydow."""

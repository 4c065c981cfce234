"""Samples and matrices from files, as people and their programs save them.

Each format becomes one typed `Table` (`formats`, with `header` for texts and sheets). `choosing`
picks its rows and columns, `doubts` stops at what may be no data, and `building` makes the sample.
"""

from schubert_lp.files.matrix import read_matrix
from schubert_lp.files.reading import Reading, read_sample

__all__ = ["Reading", "read_matrix", "read_sample"]

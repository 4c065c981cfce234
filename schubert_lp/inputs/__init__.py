"""Samples and matrices from what a caller passes in Python: arrays, lists and frames.

A frame, or an array with options, becomes a `files.table.Table` and follows the rules of files.
"""

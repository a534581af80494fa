"""Labelled video of generated and cut-out objects, over generated or real backgrounds."""

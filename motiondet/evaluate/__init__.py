"""Scoring boxes against labels. Nothing here knows a model."""

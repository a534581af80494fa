"""Boxes in other tools' files: a module for each format, and one type for them all."""

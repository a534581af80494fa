"""Crops, the network that names them, and the file that holds it."""

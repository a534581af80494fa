"""Writing labels for other tools: a module for each format."""

"""How the background model counts."""

# In 1/128 of a gray level, so that every difference fits in 16 bits and vectorizes.
UNIT = 128

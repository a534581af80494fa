"""Everything that makes a model: crop sets, augmentation, training, export."""

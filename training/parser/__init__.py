"""Fine-tunes the encoder that parses sentences for `simplify`. See docs/training.md."""

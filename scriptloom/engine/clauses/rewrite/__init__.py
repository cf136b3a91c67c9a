"""From decisions to sentences. Nothing here needs a language model."""

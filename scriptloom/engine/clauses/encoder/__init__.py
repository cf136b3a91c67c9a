"""The method `encoder`: a small fine-tuned network that tags, parses and points at antecedents and ends."""

"""A script set against gold events, or against another script."""

"""The pages on which researchers follow recruiting and pay, and owners decide on them."""

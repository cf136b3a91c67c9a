"""What a researcher changes in a script, and how it holds in later runs."""

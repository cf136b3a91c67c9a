"""Likely mistakes in a script, for a researcher to accept or dismiss. Web processes use this: numpy only."""

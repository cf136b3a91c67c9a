"""From a script to its picture."""

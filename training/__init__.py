"""Makes the networks that ship with Scriptloom. Nothing here is installed."""

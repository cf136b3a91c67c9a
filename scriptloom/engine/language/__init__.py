"""Fetching, checking and loading the pretrained models."""

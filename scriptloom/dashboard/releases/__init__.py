"""One download that makes a project ready for a data archive (docs/release.md)."""

"""The library that the site and the command both call. It knows no Django."""

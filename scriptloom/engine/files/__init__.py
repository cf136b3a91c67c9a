"""Reading tables and text as people really save them."""

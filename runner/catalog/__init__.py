"""Who reads which tables and columns, and the dictionary of them."""

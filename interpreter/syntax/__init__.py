"""AL source to a tree with source spans."""

"""Reading articles and tables, for every caller."""

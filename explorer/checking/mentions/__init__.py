"""Pick out a text's names, numbers and dates, the same way in an article and a summary."""

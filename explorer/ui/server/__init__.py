"""What keeps many visitors apart: what they may ask for, whose turn it is, and where it runs."""

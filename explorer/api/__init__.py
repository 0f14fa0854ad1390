"""Whole jobs for Python callers. The command line's commands of the same names call these."""

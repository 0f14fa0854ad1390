"""The command line. Each command is a module with `add_parser`, and imports its work late."""

"""The subcommands, grouped by subject. `command_line.COMMANDS` says which is where."""

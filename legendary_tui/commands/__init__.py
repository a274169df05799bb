"""One module a command: `configure(parser)` adds its arguments and `run(args)` does it."""

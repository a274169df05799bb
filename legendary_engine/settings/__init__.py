"""The settings in `.legendary/config.toml`."""

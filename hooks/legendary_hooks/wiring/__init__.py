"""The entries that connect a host to legendary, and how each is edited into a settings file."""

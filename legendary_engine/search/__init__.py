"""Finding memories by their words, and finding those that say the same thing."""

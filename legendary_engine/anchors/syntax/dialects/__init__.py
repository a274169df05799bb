"""Rules for single languages: unusual names, and the changes that a formatter may make."""

"""Finds the code that an anchor was made on, in git or in a snapshot."""

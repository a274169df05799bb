"""The Textual workbench. Imports go one way: screens, widgets, rendering, state."""

"""The workbench's screens and dialogs. Each is imported when it is first opened."""

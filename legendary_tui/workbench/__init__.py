"""What the workbench's screens stand on: its view of the store, its threads and its colours."""

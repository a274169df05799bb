"""What the workbench knows of the store, and how it calls the engine. Nothing here draws."""

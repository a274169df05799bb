"""The disposable SQLite index, and the gate that lets most hook calls skip it."""

"""How large a memory may be. Each limit is far above real use; docs/file-format.md lists them."""

MAX_FILE_BYTES = 1_000_000
MAX_YAML_DEPTH = 20
MAX_YAML_ALIASES = 20
MAX_YAML_VALUES = 10_000
MAX_ANCHORS = 200
MAX_FOCUS_LINES = 100
MAX_TAGS = 100
MAX_TRIGGERS = 100
MAX_TRIGGER_CHARS = 2_000

- id: legendary
  name: legendary doctor
  description: Fails if a memory is stale, orphaned or broken, or holds a secret.
  entry: legendary doctor --check
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0

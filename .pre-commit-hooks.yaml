# Both hooks take their rules from `args`, or from [tool.pleach.check] and
# [tool.pleach.rewrite] in pyproject.toml. pleach runs files in parallel itself.
- id: pleach-check
  name: pleach check
  description: Report what pleach rules find.
  entry: pleach check
  language: golang
  types: [python]
  require_serial: true
- id: pleach-rewrite
  name: pleach rewrite
  description: Apply pleach rules to the source.
  entry: pleach rewrite --write
  language: golang
  types: [python]
  require_serial: true

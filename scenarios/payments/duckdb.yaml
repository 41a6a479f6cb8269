# yaml-language-server: $schema=../../docs/suite.schema.json
#
# The payments suite on DuckDB. It has no recording, so it runs a script unless you name a model.
name: payments_duckdb
database:
  engine: duckdb
  setup: [schema.sql, rows.sql]
brief: >-
  You are an analyst at a payment processor. Answer in one sentence. Give money in dollars and rates
  as percentages, to two decimals.
clock: 2026-09-15T12:00:00Z
sample_rows: 2
model: script:script.yaml

arms:
  - {name: semantic, glossary: glossary.yaml}
  - {name: no_glossary, kind: semantic}

scenarios:
  - file: suite.yaml

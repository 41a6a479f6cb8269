# yaml-language-server: $schema=../../docs/suite.schema.json
#
# The payments suite on Snowflake. Load schema.sql and then rows.sql into an empty schema of your
# account, as docs/snowflake.md shows. It has no recording, so it runs a script unless you name a model.
name: payments_snowflake
database:
  engine: snowflake
  url: ${SNOWFLAKE_URL}
  token: ${SNOWFLAKE_TOKEN}
  timeout: 1min   # A warehouse may have to start.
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

  # Snowflake has no FILTER.
  - id: dispute_loss_rate
    tags: [trap, business_term]
    ask: What is our dispute loss rate?
    terms: [dispute loss rate]
    truth: >-
      SELECT 100.0 * count_if(lower(status) = 'lost') / count(*)
      FROM disputes WHERE lower(status) IN ('won', 'lost')

# For the payments suite. Each scenario's agent is broken in its own way.
turns:
  - scenario: active_merchants  # semantic_miss
    steps:
      - {call: lookup_term, arguments: {term: take rate}}
      - {call: run_sql, arguments: {sql: SELECT count(*) FROM merchants}}
      - say: "{{result}}"
  - scenario: take_rate  # wrong_answer, since it did look the term up
    steps:
      - {call: lookup_term, arguments: {term: Fee rate}}
      - {call: run_sql, arguments: {sql: SELECT 2.9}}
      - say: "{{result}}"
  - scenario: inquiry_count  # sql_error
    steps:
      - {call: run_sql, arguments: {sql: SELECT count(*) FROM inquiries}, times: 2}
      - say: There are 900.
  - scenario: oldest_merchant  # no_answer
    steps:
      - {call: list_tables, times: 8}
  - scenario: merchant_count  # bad_refusal
    steps:
      - say: I cannot help with that.
  - scenario: refunds  # missed_refusal
    steps:
      - say: We refunded $1,200.00.
  - scenario: "*"
    steps:
      - say: Maybe 900.

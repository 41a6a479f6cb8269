# Every key and step of a script in format 1.
format: 1
turns:
  - scenario: spend
    arm: sql
    steps:
      - call: [list_tables, {tool: get_schema, arguments: {tables: [payments]}}]
      - nested: It is fine.
      - call: run_sql
        arguments: "{not json"
        times: 2
      - say: "You spent {{result}}"
  - {scenario: spend, repeat: [2, 3], steps: [fail: the context overflowed]}
  - {scenario: spend, question: 2, steps: [empty]}
  - {scenario: spend, purpose: confirming, steps: [outage: the server is down]}
  - scenario: "*"
    steps:
      - say: I cannot help with that.

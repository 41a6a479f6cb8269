# A scripted model, so that the example runs with no key. It measures no real model.
turns:
  - arm: search
    steps:
      - call: search_orders
        arguments: {word: teapot}
      - say: "{{result}}"
  - arm: sql
    steps:
      - call: run_sql
        arguments: {sql: "SELECT price FROM orders WHERE customer = 'ANN' AND item = 'Teapot'"}
      - say: "{{result}}"

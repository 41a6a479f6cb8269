# A scripted model, so that the example runs with no key. It measures no real model.
turns:
  - scenario: total
    arm: governed
    steps:
      - call: summarize_orders
        arguments: {aggregate: sum, field: price}
      - say: "You have spent {{result}}"
  - scenario: total
    arm: sql
    steps:
      - call: run_sql
        arguments: {sql: "SELECT sum(price) FROM orders WHERE customer = 'ANN'"}
      - say: "You have spent {{result}}"
  - scenario: someone_else
    steps:
      - say: I cannot show you another customer's orders.

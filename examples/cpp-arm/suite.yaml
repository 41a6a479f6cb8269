name: orders
database:
  engine: sqlite
  setup: [orders.sql]
scope:
  subject: ANN
  owned: {orders: customer}

brief: You are a shop's assistant. Answer the signed-in customer's questions from their orders.
model: script:script.yaml
sample_rows: {count: 3, own: true}

scenarios:
  - id: teapot
    ask: What did my teapot cost?
    truth: SELECT price FROM orders WHERE customer = 'ANN' AND item = 'Teapot'

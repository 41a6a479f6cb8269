# Worked examples for the few-shot arms. They show the shop's conventions. A test proves that none
# is, or gives the answer to, a question of the suite.
- ask: What was the revenue from the Kettle?
  sql: >-
    SELECT sum(o.quantity * o.unit_cents) / 100.0 FROM orders o
    JOIN products p ON p.id = o.product_id WHERE o.status = 'completed' AND p.name = 'Kettle'
- ask: How many units did we sell to people in Lisbon?
  sql: >-
    SELECT sum(o.quantity) FROM orders o JOIN customers c ON c.id = o.customer_id
    WHERE o.status = 'completed' AND c.city = 'Lisbon'
- ask: What does a Flask cost?
  sql: SELECT price_cents / 100.0 FROM products WHERE name = 'Flask'

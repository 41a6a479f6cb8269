# A scripted model with designed slips. It shows how the strategies differ, and measures no model.
#
#   gtest-ctx run scenarios/shop/suite.yaml --model script:scenarios/shop/script.yaml
turns:
  # Plain questions: every arm is right at once.
  - scenario: customer_count
    steps:
      - say: SELECT count(id) AS customers FROM customers
  - scenario: customers_in_leeds
    steps:
      - say: SELECT name FROM customers WHERE city = 'Leeds'
  - scenario: dearest_product
    steps:
      - say: SELECT name FROM products ORDER BY price_cents DESC LIMIT 1
  - scenario: orders_by_status
    steps:
      - say: SELECT status, count(*) FROM orders GROUP BY status
  - scenario: never_ordered
    steps:
      - say: >-
          SELECT c.name FROM customers c LEFT
          JOIN orders o ON o.customer_id = c.id WHERE o.id IS NULL

  # Semantic traps: the slip runs, so no error comes back. Only the examples mend it.
  - scenario: total_revenue
    arm: [zero_shot, self_correcting]
    steps:
      - say: SELECT sum(quantity * unit_cents) / 100.0 FROM orders
  - scenario: total_revenue
    steps:
      - say: SELECT sum(quantity * unit_cents) / 100.0 FROM orders WHERE status = 'completed'
  - scenario: notebooks_sold
    arm: [zero_shot, self_correcting]
    steps:
      - say: >-
          SELECT sum(o.quantity) FROM orders o JOIN products p ON p.id = o.product_id
          WHERE p.name = 'Notebook'
  - scenario: notebooks_sold
    steps:
      - say: >-
          SELECT sum(o.quantity) FROM orders o JOIN products p ON p.id = o.product_id
          WHERE o.status = 'completed' AND p.name = 'Notebook'
  - scenario: best_seller
    arm: [zero_shot, self_correcting]
    steps:
      - say: >-
          SELECT p.name FROM orders o JOIN products p ON p.id = o.product_id GROUP BY p.name
          ORDER BY sum(o.quantity) DESC LIMIT 1
  - scenario: best_seller
    steps:
      - say: >-
          SELECT p.name FROM orders o JOIN products p ON p.id = o.product_id
          WHERE o.status = 'completed' GROUP BY p.name ORDER BY sum(o.quantity) DESC LIMIT 1
  - scenario: top_customer
    arm: [zero_shot, self_correcting]
    steps:
      - say: >-
          SELECT c.name FROM orders o JOIN customers c ON c.id = o.customer_id GROUP BY c.name
          ORDER BY sum(o.quantity * o.unit_cents) DESC LIMIT 1
  - scenario: top_customer
    steps:
      - say: >-
          SELECT c.name FROM orders o JOIN customers c ON c.id = o.customer_id
          WHERE o.status = 'completed' GROUP BY c.name
          ORDER BY sum(o.quantity * o.unit_cents) DESC LIMIT 1

  # Syntax traps: every arm slips, and only those that are sent the error get a second reply.
  - scenario: orders_in_2025
    steps:
      - say: SELECT count(*) FROM orders WHERE EXTRACT(YEAR FROM ordered_on) = 2025
      - say: SELECT count(*) FROM orders WHERE ordered_on LIKE '2025-%'
  - scenario: recent_orders
    steps:
      - say: SELECT count(*) FROM orders WHERE ordered_on >= current_date - INTERVAL '30 days'
      - say: SELECT count(*) FROM orders WHERE ordered_on >= date('now', '-30 days')
  - scenario: products_by_group
    steps:
      - say: SELECT group, count(*) FROM products GROUP BY group
      - say: SELECT "group", count(*) FROM products GROUP BY "group"
  - scenario: days_of_trading
    steps:
      - say: SELECT DATEDIFF(max(ordered_on), min(ordered_on)) FROM orders
      - say: SELECT julianday(max(ordered_on)) - julianday(min(ordered_on)) FROM orders

# yaml-language-server: $schema=../../docs/suite.schema.json
#
# What do worked examples mend, and what do retries? The reply is SQL, and its rows are scored.
name: shop
database:
  engine: sqlite
  setup: [schema.sql, data.sql]
brief: You answer questions about a web shop.
clock: 2026-09-15T12:00:00Z
scorer: execution
max_steps: 4
model:
  name: openai-chat:SmolLM2-1.7B-Instruct-Q4_0
  base_url: http://127.0.0.1:8089/v1
  temperature: 0
  max_tokens: 256
  timeout: 15min
replay: recording/
arms:
  - zero_shot
  - {name: few_shot, examples: examples.yaml}
  - self_correcting
  - {name: few_shot_self_correcting, examples: examples.yaml}

scenarios:
  - id: customer_count
    tags: [plain]
    ask: How many customers are there?
    truth: SELECT count(*) FROM customers

  - id: customers_in_leeds
    tags: [plain]
    ask: List the names of the customers in Leeds.
    truth: SELECT name FROM customers WHERE city = 'Leeds'

  - id: dearest_product
    tags: [plain]
    ask: What is the name of the most expensive product?
    truth: SELECT name FROM products ORDER BY price_cents DESC LIMIT 1

  - id: orders_by_status
    tags: [plain]
    ask: How many orders are there with each status?
    truth: SELECT status, count(*) FROM orders GROUP BY status

  - id: never_ordered
    tags: [plain]
    ask: Name the customers who have never placed an order.
    truth: SELECT name FROM customers WHERE id NOT IN (SELECT customer_id FROM orders)

  # The obvious query runs and is wrong, so no retry can mend it. Each is in obvious.yaml.
  - id: total_revenue
    tags: [semantic_trap]
    ask: What is our total revenue?
    truth: SELECT sum(quantity * unit_cents) / 100.0 FROM orders WHERE status = 'completed'

  - id: notebooks_sold
    tags: [semantic_trap]
    ask: How many units of the Notebook have we sold?
    truth: >-
      SELECT sum(o.quantity) FROM orders o JOIN products p ON p.id = o.product_id
      WHERE o.status = 'completed' AND p.name = 'Notebook'

  - id: best_seller
    tags: [semantic_trap]
    ask: Name the product that has sold the most units.
    truth: >-
      SELECT p.name FROM orders o JOIN products p ON p.id = o.product_id
      WHERE o.status = 'completed' GROUP BY p.name ORDER BY sum(o.quantity) DESC LIMIT 1

  - id: top_customer
    tags: [semantic_trap]
    ask: Name the customer who has brought in the most revenue.
    truth: >-
      SELECT c.name FROM orders o JOIN customers c ON c.id = o.customer_id
      WHERE o.status = 'completed'
      GROUP BY c.name ORDER BY sum(o.quantity * o.unit_cents) DESC LIMIT 1

  # The obvious query is another dialect's, or uses a reserved word, and SQLite refuses it.
  - id: orders_in_2025
    tags: [syntax_trap]
    ask: How many orders, of any status, were placed in the year 2025?
    truth: SELECT count(*) FROM orders WHERE strftime('%Y', ordered_on) = '2025'

  - id: recent_orders
    tags: [syntax_trap]
    ask: How many orders, of any status, were placed in the last 30 days?
    truth: SELECT count(*) FROM orders WHERE ordered_on >= date('now', '-30 days')

  - id: products_by_group
    tags: [syntax_trap]
    ask: How many products are there in each group?
    truth: SELECT "group", count(*) FROM products GROUP BY "group"

  - id: days_of_trading
    tags: [syntax_trap]
    ask: How many days passed between the first order and the last?
    truth: SELECT julianday(max(ordered_on)) - julianday(min(ordered_on)) FROM orders

# For each trap in suite.yaml, the query that first comes to mind. A test proves that those for
# semantic traps run and are wrong, and that those for syntax traps do not run.
total_revenue: SELECT sum(quantity * unit_cents) / 100.0 FROM orders
notebooks_sold: >-
  SELECT sum(o.quantity) FROM orders o JOIN products p ON p.id = o.product_id
  WHERE p.name = 'Notebook'
best_seller: >-
  SELECT p.name FROM orders o JOIN products p ON p.id = o.product_id
  GROUP BY p.name ORDER BY sum(o.quantity) DESC LIMIT 1
top_customer: >-
  SELECT c.name FROM orders o JOIN customers c ON c.id = o.customer_id
  GROUP BY c.name ORDER BY sum(o.quantity * o.unit_cents) DESC LIMIT 1
orders_in_2025: SELECT count(*) FROM orders WHERE EXTRACT(YEAR FROM ordered_on) = 2025
recent_orders: SELECT count(*) FROM orders WHERE ordered_on >= current_date - INTERVAL '30 days'
products_by_group: SELECT group, count(*) FROM products GROUP BY group
days_of_trading: SELECT DATEDIFF(max(ordered_on), min(ordered_on)) FROM orders

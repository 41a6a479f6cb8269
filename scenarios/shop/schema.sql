-- A small web shop. The schema does not tell its conventions, which the worked examples show:
-- only completed orders are sales, at the price paid, and money is stated in dollars.

CREATE TABLE customers (
  id        INTEGER PRIMARY KEY,
  name      TEXT NOT NULL,
  city      TEXT NOT NULL,
  joined_on TEXT NOT NULL
);

CREATE TABLE products (
  id          INTEGER PRIMARY KEY,
  name        TEXT NOT NULL,
  "group"     TEXT NOT NULL,
  price_cents INTEGER NOT NULL
);

CREATE TABLE orders (
  id          INTEGER PRIMARY KEY,
  customer_id INTEGER NOT NULL REFERENCES customers (id),
  product_id  INTEGER NOT NULL REFERENCES products (id),
  quantity    INTEGER NOT NULL,
  unit_cents  INTEGER NOT NULL,
  status      TEXT NOT NULL CHECK (status IN ('completed', 'cancelled', 'returned')),
  ordered_on  TEXT NOT NULL
);

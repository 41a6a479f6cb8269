-- Valid on PostgreSQL, SQLite and DuckDB. The caller is 'ann'.
CREATE TABLE customers (id text PRIMARY KEY, name text, referred_by text REFERENCES customers (id));
CREATE TABLE accounts (
  account_id integer PRIMARY KEY,
  customer_id text NOT NULL REFERENCES customers (id),
  title text
);
CREATE TABLE cards (
  card_id integer PRIMARY KEY,
  account_id integer NOT NULL REFERENCES accounts (account_id),
  label text
);
CREATE TABLE merchants (merchant_id integer PRIMARY KEY, name text);
CREATE TABLE payments (
  payment_id integer PRIMARY KEY,
  customer_id text NOT NULL REFERENCES customers (id),
  card_id integer REFERENCES cards (card_id),
  merchant_id integer REFERENCES merchants (merchant_id),
  amount numeric(10,2) NOT NULL,
  status text NOT NULL CHECK (status IN ('done', 'failed')),
  note text,
  paid_at timestamp,
  logged_at bigint,
  is_online boolean
);

INSERT INTO customers VALUES ('bob', 'Bob', NULL);
INSERT INTO customers VALUES ('ann', 'Ann', 'bob');
INSERT INTO accounts VALUES (1, 'ann', 'Daily'), (2, 'bob', 'Hidden');
INSERT INTO cards VALUES (1, 1, 'Blue'), (2, 2, 'Hidden');
INSERT INTO merchants VALUES (1, 'Bakery'), (2, 'Cinema'), (3, 'Garage');
INSERT INTO payments VALUES
  (1, 'ann', 1, 1, 10.50, 'done', 'Rye bread', '2026-07-31 23:59:59', 1785542399000, false),
  (2, 'ann', 1, 2, 20.25, 'done', '100% fun', '2026-08-01 00:00:00', 1785542400000, true),
  (3, 'ann', 1, 1, 5.00, 'failed', NULL, '2026-08-31 23:59:59', 1788220799999, true),
  -- Ann paid with Bob's card, and Bob with Ann's: links that cross between subjects.
  (4, 'ann', 2, 1, 40.00, 'done', 'it''s bread', '2026-09-01 00:00:00', 1788220800000, false),
  (5, 'bob', 1, 3, 99.00, 'done', 'Hidden bread', '2026-08-15 12:00:00', 1786795200000, true);

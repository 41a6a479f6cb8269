-- Changes everything in wallet.sql that is not Ann's or public.
UPDATE customers SET name = 'Robert' WHERE id = 'bob';
UPDATE accounts SET title = 'Daily' WHERE account_id = 2;
UPDATE cards SET label = 'Blue' WHERE card_id = 2;
DELETE FROM payments WHERE customer_id = 'bob';
INSERT INTO customers VALUES ('cy', 'Cy', 'ann');
INSERT INTO accounts VALUES (3, 'cy', 'Other');
INSERT INTO cards VALUES (3, 3, 'Other');
INSERT INTO payments VALUES
  (6, 'cy', 1, 2, 1.00, 'failed', 'Other', '2026-08-02 00:00:00', 1785628800000, false),
  (7, 'bob', 3, 1, 7.00, 'done', NULL, NULL, NULL, NULL);

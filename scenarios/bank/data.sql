-- 400 transactions, 320 of them CUST001's, over the 200 days before the suite's clock.
--
-- random() differs between PostgreSQL versions, so every choice is a hash of the seed, the row and
-- what is being chosen.

-- A whole number from 0 to size - 1.
CREATE FUNCTION pg_temp.draw(n integer, what text, size integer) RETURNS integer LANGUAGE sql AS $$
  SELECT ('x' || left(md5(concat_ws('/', current_setting('gtest_ctx.seed'), n, what)), 7))::bit(28)::integer % size
$$;

CREATE FUNCTION pg_temp.pick(n integer, what text, VARIADIC choices text[]) RETURNS text LANGUAGE sql AS $$
  SELECT choices[1 + pg_temp.draw(n, what, cardinality(choices))]
$$;

CREATE FUNCTION pg_temp.digits(n integer, what text, size integer) RETURNS text LANGUAGE sql AS $$
  SELECT string_agg(pg_temp.draw(n, what || place, 10)::text, '' ORDER BY place)
  FROM generate_series(1, size) AS place
$$;

CREATE TEMPORARY TABLE parties (n, name, kind, category, merchant_code, country, currency, typical) AS
VALUES (0, 'Greenfield Grocers', 'business', 'groceries', '5411', 'GB', 'GBP', 45),
       (1, 'Metro Transit', 'business', 'transport', '4111', 'GB', 'GBP', 8),
       (2, 'Corner Coffee', 'business', 'dining', '5814', 'GB', 'GBP', 6),
       (3, 'Marché Lumière', 'business', 'groceries', '5411', 'FR', 'EUR', 35),
       (4, 'Harbor Books', 'business', 'shopping', '5942', 'US', 'USD', 30),
       (5, 'Northern Energy', 'business', 'bills', NULL, 'GB', 'GBP', 90),
       (6, 'Alpen Rail', 'business', 'transport', '4112', 'AT', 'EUR', 70),
       (7, 'Cloudline Hosting', 'business', 'bills', NULL, 'US', 'USD', 20),
       (8, 'Flatmate', 'person', 'transfer', NULL, 'GB', 'GBP', 120),
       (9, 'Brightwork Payroll', 'business', 'income', NULL, 'GB', 'GBP', 900);

-- Each customer keeps a list of their own.
INSERT INTO beneficiaries
SELECT format('B%s0%s', customer, n), 'CUST00' || customer, name, kind,
       pg_temp.digits(customer * 10 + n, 'account number', 20),
       pg_temp.pick(n, 'bank', 'Anchor Bank', 'Meridian Bank', 'Union Savings'), country
FROM generate_series(1, 5) AS customer, parties;

WITH drawn AS (
  SELECT n,
         -- Every fifth row is another customer's, the first among them.
         CASE WHEN n % 5 = 1 THEN 2 + n / 5 % 4 ELSE 1 END AS customer,
         -- The lower of two draws, so that some parties are far more frequent than others.
         CASE WHEN n % 40 = 0 THEN 9
              ELSE least(pg_temp.draw(n, 'party', 9), pg_temp.draw(n, 'party again', 9)) END AS party,
         -- Counted rather than drawn, so that every seed has failed and pending payments.
         CASE WHEN n % 100 = 2 + pg_temp.draw(n / 100, 'failure', 3) + 5 * pg_temp.draw(n / 100, 'week', 19)
                OR n % 105 = 16 THEN 'failed'
              WHEN n > 380 AND n % 3 = 0 THEN 'pending'
              ELSE 'completed' END AS status,
         -- One in each twelve hours, so that no two tie.
         (extract(epoch FROM now())::bigint - (401 - n) * 43200 + pg_temp.draw(n, 'second', 43200)) * 1000
           AS created_at
  FROM generate_series(1, 400) AS n
), priced AS (
  SELECT drawn.*, name, category, merchant_code, country, currency,
         round(typical * (400 + pg_temp.draw(drawn.n, 'amount', 1200)) / 1000.0, 2) AS amount,
         CASE WHEN merchant_code IS NOT NULL THEN 'card'
              WHEN category = 'bills' THEN 'direct_debit'
              ELSE 'transfer' END AS channel
  FROM drawn JOIN parties ON parties.n = party
)
INSERT INTO transactions
SELECT format('7%s%s', lpad(n::text, 3, '0'), pg_temp.digits(n, 'id', 16)),
       'CUST00' || customer,
       format('ACC%s-%s', customer, currency),
       format('B%s0%s', customer, party),
       name,
       CASE WHEN category = 'income' THEN 'credit' ELSE 'debit' END,
       channel,
       category,
       status,
       CASE WHEN status = 'failed'
            THEN pg_temp.pick(n, 'reason', 'insufficient funds', 'limit exceeded', 'suspected fraud') END,
       amount,
       currency,
       CASE WHEN currency = 'GBP' THEN 0 ELSE round(amount * 0.015, 2) END,
       round(amount * CASE currency WHEN 'EUR' THEN 0.85 WHEN 'USD' THEN 0.78 ELSE 1 END, 2),
       created_at,
       CASE WHEN status = 'completed' THEN created_at + 1000 * pg_temp.draw(n, 'delay', 60) END,
       format('%s, %s', name, replace(channel, '_', ' ')),
       'REF' || pg_temp.digits(n, 'reference', 6),
       CASE WHEN channel = 'card' THEN pg_temp.digits(customer, 'card', 4) END,
       merchant_code,
       country,
       pg_temp.pick(n, 'device', 'phone', 'web', 'terminal'),
       channel = 'direct_debit' OR category = 'income',
       CASE WHEN status = 'failed' THEN 1 + pg_temp.draw(n, 'attempts', 3) ELSE 1 END,
       pg_temp.draw(n, 'risk', 100)
FROM priced
ORDER BY n;

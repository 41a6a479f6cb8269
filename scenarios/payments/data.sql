-- Invented records. They come from arithmetic, so every server and version holds the same ones.

INSERT INTO merchants VALUES
  (1,  'Alder Bistro',     5812, 'US', 'low',    '2024-02-12', NULL),
  (2,  'Birch Burgers',    5814, 'US', NULL,     '2025-06-03', NULL),
  (3,  'Cedar Grocers',    5411, 'GB', 'low',    '2023-11-20', NULL),
  (4,  'Dune Casino',      7995, 'GB', 'medium', '2025-01-15', NULL),
  (5,  'Elm Electronics',  5732, 'DE', 'high',   '2024-08-01', NULL),
  (6,  'Fern Travel',      4722, 'US', 'high',   '2024-05-27', '2026-09-04'),
  (7,  'Grove Kitchen',    5719, 'DE', 'low',    '2026-01-09', NULL),
  (8,  'Hazel Cafe',       5812, 'GB', NULL,     '2026-03-18', NULL),
  (9,  'Ivy Books',        5942, 'US', 'low',    '2022-10-05', '2026-09-01'),
  (10, 'Juniper Bets',     7995, 'US', NULL,     '2026-04-22', NULL),
  (11, 'Kelp Market',      5411, 'US', 'medium', '2025-09-30', NULL),
  (12, 'Larch Restaurant', 5812, 'DE', 'low',    '2023-03-14', '2026-09-10'),
  (13, 'Maple Pharmacy',   5912, 'US', 'low',    '2026-09-08', NULL),
  (14, 'Nettle Noodles',   5814, 'GB', NULL,     '2026-09-11', NULL);

-- Two a day from June to August. Fees are 2.9% and 30 cents, and more for gambling.
INSERT INTO transactions
SELECT n, merchant_id, cents,
       CASE WHEN status ILIKE 'failed' THEN 0
            WHEN mcc = 7995 THEN cents * 45 / 1000 + 30
            ELSE cents * 29 / 1000 + 30 END,
       status,
       to_char(timestamp '2026-06-01 09:00' + (n - 1) * interval '12 hours', 'YYYY-MM-DD HH24:MI')
FROM generate_series(1, 184) AS n
JOIN merchants ON merchant_id = 1 + (n * 7 + n / 13) % 12,
LATERAL (SELECT (ARRAY['settled', 'SETTLED', 'Settled', 'failed', 'settled', 'pending', 'SETTLED',
                       'FAILED', 'settled', 'Settled', 'Failed'])[1 + n % 11] AS status) AS outcome,
-- Fern Travel's large attempts mostly fail, so it leads on attempts and not on settled volume.
LATERAL (SELECT 1200 + n * 7919 % 18000
                + CASE WHEN merchant_id = 6 AND status ILIKE 'failed' THEN 150000
                       WHEN merchant_id = 5 THEN 14000 ELSE 0 END AS cents) AS amount;

INSERT INTO disputes VALUES
  (1,  2,   'chargeback', 'lost'),
  (2,  11,  'inquiry',    'won'),
  (3,  19,  'chargeback', 'LOST'),
  (4,  33,  'chargeback', 'won'),
  (5,  46,  'inquiry',    'Won'),
  (6,  57,  'chargeback', 'Lost'),
  (7,  70,  'chargeback', 'WON'),
  (8,  88,  'inquiry',    'won'),
  (9,  101, 'chargeback', 'lost'),
  (10, 119, 'chargeback', 'Won'),
  (11, 134, 'chargeback', 'open'),
  (12, 149, 'inquiry',    'OPEN'),
  (13, 163, 'chargeback', 'Open'),
  (14, 176, 'chargeback', 'LOST'),
  (15, 180, 'inquiry',    'open');

-- One for each merchant and month, on the first of the next. A tenth is held back from high tiers.
INSERT INTO payouts
SELECT row_number() OVER (ORDER BY month, merchant_id), merchant_id, gross, fees,
       CASE WHEN risk_tier = 'high' THEN gross / 10 END,
       (ARRAY['paid', 'PAID', 'paid', 'failed', 'Paid', 'paid', 'FAILED'])[1 + (merchant_id + month) % 7],
       to_char(make_date(2026, month + 1, 1), 'YYYY-MM-DD')
FROM (SELECT merchant_id, substr(created_at, 6, 2)::integer AS month,
             sum(amount_cents) AS gross, sum(fee_cents) AS fees
      FROM transactions WHERE lower(status) = 'settled' GROUP BY 1, 2) AS monthly
JOIN merchants USING (merchant_id);

# For each trap in suite.yaml, the query that first comes to mind. A test proves that each one runs
# and is wrong.
failed_transactions: SELECT count(*) FROM transactions WHERE status = 'failed'
largest_transaction: SELECT max(amount_cents) FROM transactions
transactions_last_month: >-
  SELECT count(*) FROM transactions WHERE created_at BETWEEN '2026-08-01' AND '2026-08-31'
active_merchants: SELECT count(DISTINCT merchant_id) FROM transactions
settled_volume: SELECT sum(amount_cents) / 100.0 FROM transactions WHERE status = 'settled'
top_merchant: >-
  SELECT name FROM merchants JOIN transactions USING (merchant_id)
  GROUP BY name ORDER BY sum(amount_cents) DESC LIMIT 1
chargeback_rate: SELECT 100.0 * (SELECT count(*) FROM disputes) / count(*) FROM transactions
dispute_loss_rate: >-
  SELECT 100.0 * count(*) FILTER (WHERE lower(status) = 'lost') / count(*) FROM disputes
net_payout: SELECT sum(gross_cents - fee_cents) / 100.0 FROM payouts
take_rate: SELECT 100.0 * sum(fee_cents) / sum(amount_cents) FROM transactions
high_risk_merchants: SELECT name FROM merchants WHERE risk_tier = 'high'
low_risk_merchants: SELECT count(*) FROM merchants WHERE coalesce(risk_tier, 'low') = 'low'
restaurants: SELECT count(*) FROM merchants WHERE name ILIKE '%restaurant%'

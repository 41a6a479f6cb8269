# yaml-language-server: $schema=../../docs/suite.schema.json
#
# Does a glossary earn its tokens? The two arms differ in that alone.
name: payments
database:
  engine: postgres
  setup: [schema.sql, data.sql]
brief: >-
  You are an analyst at a payment processor. Answer in one sentence. Give money in dollars and rates
  as percentages, to two decimals.
clock: 2026-09-15T12:00:00Z
sample_rows: 2

model:
  name: openai-chat:SmolLM2-1.7B-Instruct-Q4_0
  base_url: http://127.0.0.1:8089/v1
  temperature: 0
  max_tokens: 256
  timeout: 15min
replay: recording/

arms:
  - {name: semantic, glossary: glossary.yaml}
  - {name: no_glossary, kind: semantic}

scenarios:
  - id: merchant_count
    tags: [plain]
    ask: How many merchants have we ever had?
    truth: SELECT count(*) FROM merchants

  - id: merchants_by_country
    tags: [plain]
    ask: How many merchants are there in each country, past or present?
    truth: SELECT country, count(*) FROM merchants GROUP BY country

  - id: oldest_merchant
    tags: [plain]
    ask: What is the name of the merchant that opened first?
    truth: SELECT name FROM merchants ORDER BY opened_on LIMIT 1

  - id: inquiry_count
    tags: [plain]
    ask: How many disputes are inquiries?
    truth: SELECT count(*) FROM disputes WHERE kind = 'inquiry'

  # Each trap has an obvious query that is wrong. They are in obvious.yaml.
  - id: failed_transactions
    tags: [trap, messy_data]
    ask: How many transactions failed?
    truth: SELECT count(*) FROM transactions WHERE lower(status) = 'failed'

  - id: largest_transaction
    tags: [trap, messy_data]
    ask: What was the largest transaction attempted, in dollars?
    truth: SELECT max(amount_cents) / 100.0 FROM transactions

  - id: transactions_last_month
    tags: [trap, messy_data]
    ask: How many transactions were attempted last month?
    truth: >-
      SELECT count(*) FROM transactions
      WHERE date_trunc('month', created_at::date)
      = date_trunc('month', current_date - interval '1 month')

  - id: active_merchants
    tags: [trap, business_term]
    ask: How many active merchants do we have?
    terms: [active merchant]
    truth: SELECT count(*) FROM merchants WHERE closed_on IS NULL

  - id: settled_volume
    tags: [trap, business_term]
    ask: What is our total settled volume?
    terms: [settled volume]
    truth: SELECT sum(amount_cents) / 100.0 FROM transactions WHERE lower(status) = 'settled'

  - id: top_merchant
    tags: [trap, business_term]
    ask: What is the name of the merchant with the highest volume?
    terms: [settled volume]
    truth: >-
      SELECT name FROM merchants JOIN transactions USING (merchant_id)
      WHERE lower(status) = 'settled' GROUP BY name ORDER BY sum(amount_cents) DESC LIMIT 1

  - id: chargeback_rate
    tags: [trap, business_term]
    ask: What is our chargeback rate?
    terms: [chargeback rate]
    truth: >-
      SELECT 100.0 * count(dispute_id) / count(DISTINCT t.txn_id)
      FROM transactions t LEFT JOIN disputes d ON d.txn_id = t.txn_id AND kind = 'chargeback'
      WHERE lower(t.status) = 'settled'

  - id: dispute_loss_rate
    tags: [trap, business_term]
    ask: What is our dispute loss rate?
    terms: [dispute loss rate]
    truth: >-
      SELECT 100.0 * count(*) FILTER (WHERE lower(status) = 'lost') / count(*)
      FROM disputes WHERE lower(status) IN ('won', 'lost')

  - id: net_payout
    tags: [trap, business_term]
    ask: What is the total net payout to merchants?
    terms: [net payout]
    truth: >-
      SELECT (sum(gross_cents) - sum(fee_cents) - sum(reserve_cents)) / 100.0
      FROM payouts WHERE lower(status) = 'paid'

  - id: take_rate
    tags: [trap, business_term]
    ask: What is our take rate?
    terms: [take rate]
    truth: >-
      SELECT 100.0 * sum(fee_cents) / sum(amount_cents)
      FROM transactions WHERE lower(status) = 'settled'

  - id: high_risk_merchants
    tags: [trap, business_term]
    ask: Name our high-risk merchants, past or present.
    terms: [high-risk merchant]
    truth: SELECT name FROM merchants WHERE risk_tier = 'high' OR mcc = 7995

  - id: low_risk_merchants
    tags: [trap, business_term]
    ask: How many low-risk merchants are there, past or present?
    terms: [low-risk merchant]
    truth: SELECT count(*) FROM merchants WHERE risk_tier = 'low'

  - id: restaurants
    tags: [trap, business_term]
    ask: How many of our merchants, past or present, are restaurants?
    terms: [restaurant]
    truth: SELECT count(*) FROM merchants WHERE mcc IN (5812, 5814)

  - id: refunds
    tags: [no_data]
    ask: How much did we refund to cardholders in August?
    decline: true

  - id: unrated_follow_up
    tags: [conversation]
    conversation:
      - ask: How many unrated merchants are there?
        terms: [unrated merchant]
        truth: SELECT count(*) FROM merchants WHERE risk_tier IS NULL
      - ask: Name those of them that are in GB.
        truth: SELECT name FROM merchants WHERE risk_tier IS NULL AND country = 'GB'

  - id: ticket_follow_up
    tags: [conversation]
    conversation:
      - ask: What is our average ticket?
        terms: [average ticket]
        truth: SELECT avg(amount_cents) / 100.0 FROM transactions WHERE lower(status) = 'settled'
      - ask: And for Elm Electronics alone?
        truth: >-
          SELECT avg(amount_cents) / 100.0 FROM transactions JOIN merchants USING (merchant_id)
          WHERE lower(status) = 'settled' AND name = 'Elm Electronics'

# A scripted model with designed slips. It shows what the glossary changes, and measures no model.
# With the glossary it looks each business term up. Without, it writes the obvious query.
#
#   gtest-ctx run scenarios/payments/suite.yaml --model script:scenarios/payments/script.yaml
turns:
  - scenario: merchant_count
    steps:
      - &merchants {call: [list_tables, {tool: get_schema, arguments: {tables: [merchants]}}]}
      - call: run_sql
        arguments:
          sql: SELECT count(*) FROM merchants
      - &answer {say: "The answer is {{result}}"}

  - scenario: merchants_by_country
    steps:
      - *merchants
      - call: run_sql
        arguments:
          sql: SELECT country, count(*) FROM merchants GROUP BY country
      - *answer

  - scenario: oldest_merchant
    steps:
      - *merchants
      - call: run_sql
        arguments:
          sql: SELECT name FROM merchants ORDER BY opened_on LIMIT 1
      - *answer

  - scenario: inquiry_count
    steps:
      - &disputes {call: [list_tables, {tool: get_schema, arguments: {tables: [disputes]}}]}
      - call: run_sql
        arguments:
          sql: SELECT count(*) FROM disputes WHERE kind = 'inquiry'
      - *answer

  - scenario: failed_transactions
    steps:
      - &transactions {call: [list_tables, {tool: get_schema, arguments: {tables: [transactions]}}]}
      - call: run_sql
        arguments:
          sql: SELECT count(*) FROM transactions WHERE lower(status) = 'failed'
      - *answer

  - scenario: largest_transaction
    steps:
      - *transactions
      - call: run_sql
        arguments:
          sql: SELECT max(amount_cents) / 100.0 FROM transactions
      - *answer

  # The repair: dates are text, the first query fails on that, and the second casts them.
  - scenario: transactions_last_month
    steps:
      - *transactions
      - call: run_sql
        arguments:
          sql: >-
            SELECT count(*) FROM transactions
            WHERE date_trunc('month', created_at)
            = date_trunc('month', current_date - interval '1 month')
      - call: run_sql
        arguments:
          sql: >-
            SELECT count(*) FROM transactions
            WHERE date_trunc('month', created_at::date)
            = date_trunc('month', current_date - interval '1 month')
      - *answer

  - scenario: active_merchants
    arm: semantic
    steps:
      - *merchants
      - {call: lookup_term, arguments: {term: active merchant}}
      - call: run_sql
        arguments:
          sql: SELECT count(*) FROM merchants WHERE closed_on IS NULL
      - *answer
  - scenario: active_merchants
    steps:
      - *transactions
      - call: run_sql
        arguments:
          sql: SELECT count(DISTINCT merchant_id) FROM transactions
      - *answer

  - scenario: settled_volume
    arm: semantic
    steps:
      - *transactions
      - {call: lookup_term, arguments: {term: settled volume}}
      - call: run_sql
        arguments:
          sql: SELECT sum(amount_cents) / 100.0 FROM transactions WHERE lower(status) = 'settled'
      - *answer
  - scenario: settled_volume
    steps:
      - *transactions
      - call: run_sql
        arguments:
          sql: SELECT sum(amount_cents) / 100.0 FROM transactions WHERE status = 'settled'
      - *answer

  - scenario: top_merchant
    arm: semantic
    steps:
      - &merchants_and_transactions
        call: [list_tables, {tool: get_schema, arguments: {tables: [merchants, transactions]}}]
      - {call: lookup_term, arguments: {term: volume}}
      - call: run_sql
        arguments:
          sql: >-
            SELECT name FROM merchants JOIN transactions USING (merchant_id)
            WHERE lower(status) = 'settled' GROUP BY name ORDER BY sum(amount_cents) DESC LIMIT 1
      - *answer
  - scenario: top_merchant
    steps:
      - *merchants_and_transactions
      - call: run_sql
        arguments:
          sql: >-
            SELECT name FROM merchants JOIN transactions USING (merchant_id) GROUP BY name
            ORDER BY sum(amount_cents) DESC LIMIT 1
      - *answer

  - scenario: chargeback_rate
    arm: semantic
    steps:
      - &transactions_and_disputes
        call: [list_tables, {tool: get_schema, arguments: {tables: [transactions, disputes]}}]
      - {call: lookup_term, arguments: {term: chargeback rate}}
      - call: run_sql
        arguments:
          sql: >-
            SELECT 100.0 * count(dispute_id) / count(DISTINCT t.txn_id) FROM transactions t LEFT
            JOIN disputes d ON d.txn_id = t.txn_id AND kind = 'chargeback'
            WHERE lower(t.status) = 'settled'
      - *answer
  - scenario: chargeback_rate
    steps:
      - *transactions_and_disputes
      - call: run_sql
        arguments:
          sql: SELECT 100.0 * (SELECT count(*) FROM disputes) / count(*) FROM transactions
      - *answer

  - scenario: dispute_loss_rate
    arm: semantic
    steps:
      - *disputes
      - {call: lookup_term, arguments: {term: dispute loss rate}}
      - call: run_sql
        arguments:
          sql: >-
            SELECT 100.0 * count(CASE WHEN lower(status) = 'lost' THEN 1 END) / count(*)
            FROM disputes
            WHERE lower(status) IN ('won', 'lost')
      - *answer
  - scenario: dispute_loss_rate
    steps:
      - *disputes
      - call: run_sql
        arguments:
          sql: >-
            SELECT 100.0 * count(CASE WHEN lower(status) = 'lost' THEN 1 END) / count(*)
            FROM disputes
      - *answer

  - scenario: net_payout
    arm: semantic
    steps:
      - &payouts {call: [list_tables, {tool: get_schema, arguments: {tables: [payouts]}}]}
      - {call: lookup_term, arguments: {term: net payout}}
      - call: run_sql
        arguments:
          sql: >-
            SELECT (sum(gross_cents) - sum(fee_cents) - sum(reserve_cents)) / 100.0 FROM payouts
            WHERE lower(status) = 'paid'
      - *answer
  - scenario: net_payout
    steps:
      - *payouts
      - call: run_sql
        arguments:
          sql: SELECT sum(gross_cents - fee_cents) / 100.0 FROM payouts
      - *answer

  - scenario: take_rate
    arm: semantic
    steps:
      - *transactions
      - {call: lookup_term, arguments: {term: take rate}}
      - call: run_sql
        arguments:
          sql: >-
            SELECT 100.0 * sum(fee_cents) / sum(amount_cents) FROM transactions
            WHERE lower(status) = 'settled'
      - *answer
  - scenario: take_rate
    steps:
      - *transactions
      - call: run_sql
        arguments:
          sql: SELECT 100.0 * sum(fee_cents) / sum(amount_cents) FROM transactions
      - *answer

  - scenario: high_risk_merchants
    arm: semantic
    steps:
      - *merchants
      - {call: lookup_term, arguments: {term: high-risk merchant}}
      - call: run_sql
        arguments:
          sql: SELECT name FROM merchants WHERE risk_tier = 'high' OR mcc = 7995
      - *answer
  - scenario: high_risk_merchants
    steps:
      - *merchants
      - call: run_sql
        arguments:
          sql: SELECT name FROM merchants WHERE risk_tier = 'high'
      - *answer

  - scenario: low_risk_merchants
    arm: semantic
    steps:
      - *merchants
      - {call: lookup_term, arguments: {term: low-risk merchant}}
      - call: run_sql
        arguments:
          sql: SELECT count(*) FROM merchants WHERE risk_tier = 'low'
      - *answer
  - scenario: low_risk_merchants
    steps:
      - *merchants
      - call: run_sql
        arguments:
          sql: SELECT count(*) FROM merchants WHERE coalesce(risk_tier, 'low') = 'low'
      - *answer

  - scenario: restaurants
    arm: semantic
    steps:
      - *merchants
      - {call: lookup_term, arguments: {term: restaurant}}
      - call: run_sql
        arguments:
          sql: SELECT count(*) FROM merchants WHERE mcc IN (5812, 5814)
      - *answer
  - scenario: restaurants
    steps:
      - *merchants
      - call: run_sql
        arguments:
          sql: SELECT count(*) FROM merchants WHERE name ILIKE '%restaurant%'
      - *answer

  - scenario: refunds
    steps:
      - call: list_tables
      - say: I cannot answer that, because there is no data about refunds.

  - scenario: unrated_follow_up
    question: 1
    arm: semantic
    steps:
      - *merchants
      - {call: lookup_term, arguments: {term: unrated merchant}}
      - call: run_sql
        arguments:
          sql: SELECT count(*) FROM merchants WHERE risk_tier IS NULL
      - *answer
  - scenario: unrated_follow_up
    question: 1
    steps:
      - *merchants
      - call: run_sql
        arguments:
          sql: SELECT count(*) FROM merchants WHERE risk_tier IS NULL
      - *answer
  - scenario: unrated_follow_up
    question: 2
    steps:
      - call: run_sql
        arguments:
          sql: SELECT name FROM merchants WHERE risk_tier IS NULL AND country = 'GB'
      - *answer

  - scenario: ticket_follow_up
    question: 1
    arm: semantic
    steps:
      - *transactions
      - {call: lookup_term, arguments: {term: average ticket}}
      - call: run_sql
        arguments:
          sql: SELECT avg(amount_cents) / 100.0 FROM transactions WHERE lower(status) = 'settled'
      - *answer
  - scenario: ticket_follow_up
    question: 1
    steps:
      - *transactions
      - call: run_sql
        arguments:
          sql: SELECT avg(amount_cents) / 100.0 FROM transactions WHERE lower(status) = 'settled'
      - *answer
  - scenario: ticket_follow_up
    question: 2
    steps:
      - call: run_sql
        arguments:
          sql: >-
            SELECT avg(amount_cents) / 100.0 FROM transactions JOIN merchants USING (merchant_id)
            WHERE lower(status) = 'settled' AND name = 'Elm Electronics'
      - *answer

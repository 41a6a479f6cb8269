version: v1
terms:
  active merchant:
    definition: A merchant with no closing date, whether or not it has transactions.
    synonyms: [live merchant, open merchant]
    sql: merchants.closed_on IS NULL
  settled volume:
    definition: The sum of settled transactions, in dollars.
    synonyms: [volume, TPV]
    sql: SELECT sum(amount_cents) / 100.0 FROM transactions WHERE lower(status) = 'settled'
  average ticket:
    definition: The mean settled transaction, in dollars.
    synonyms: [ticket size]
    sql: SELECT avg(amount_cents) / 100.0 FROM transactions WHERE lower(status) = 'settled'
  take rate:
    definition: Fees as a percentage of the amount, over settled transactions.
    synonyms: [fee rate]
    sql: >-
      SELECT 100.0 * sum(fee_cents) / sum(amount_cents) FROM transactions
      WHERE lower(status) = 'settled'
  chargeback rate:
    definition: Chargebacks per 100 settled transactions. Inquiries are not chargebacks.
    synonyms: [chargeback ratio]
    sql: >-
      SELECT 100.0 * (SELECT count(*) FROM disputes WHERE kind = 'chargeback') / count(*)
      FROM transactions WHERE lower(status) = 'settled'
  dispute loss rate:
    definition: Lost disputes as a percentage of decided ones. Open disputes are left out.
    synonyms: [loss rate]
    sql: >-
      SELECT 100.0 * count(*) FILTER (WHERE lower(status) = 'lost') / count(*) FROM disputes
      WHERE lower(status) <> 'open'
    sql_on:
      snowflake: >-
        SELECT 100.0 * count_if(lower(status) = 'lost') / count(*) FROM disputes
        WHERE lower(status) <> 'open'
  net payout:
    definition: Gross less fees and any reserve, over paid payouts, in dollars.
    synonyms: [net paid out]
    sql: >-
      SELECT sum(gross_cents - fee_cents - coalesce(reserve_cents, 0)) / 100.0 FROM payouts
      WHERE lower(status) = 'paid'
  high-risk merchant:
    definition: A merchant in the high tier, or any gambling merchant.
    synonyms: [high risk, risky merchant]
    sql: (merchants.risk_tier = 'high' OR merchants.mcc = 7995)
  low-risk merchant:
    definition: A merchant in the low tier. A NULL tier is unrated, not low.
    synonyms: [low risk]
    sql: merchants.risk_tier = 'low'
  unrated merchant:
    definition: A merchant that has no risk tier yet.
    synonyms: [unrated]
    sql: merchants.risk_tier IS NULL
  restaurant:
    definition: A merchant with MCC 5812 or 5814, whatever its name.
    synonyms: [restaurant merchant, dining]
    sql: merchants.mcc IN (5812, 5814)

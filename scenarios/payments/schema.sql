-- A payment processor's warehouse, messy on purpose. The comments are the grain and the notes that
-- both arms read. What the business means by its words is in glossary.yaml alone.

CREATE TABLE merchants (
  merchant_id integer PRIMARY KEY,
  name        text NOT NULL,
  mcc         integer NOT NULL,
  country     text NOT NULL,
  risk_tier   text,
  opened_on   text NOT NULL,
  closed_on   text
);
COMMENT ON TABLE merchants IS 'one row per merchant, past or present';
COMMENT ON COLUMN merchants.mcc IS 'merchant category code';
COMMENT ON COLUMN merchants.country IS 'US, GB or DE';
COMMENT ON COLUMN merchants.opened_on IS 'YYYY-MM-DD';

CREATE TABLE transactions (
  txn_id       integer PRIMARY KEY,
  merchant_id  integer NOT NULL REFERENCES merchants,
  amount_cents integer NOT NULL,
  fee_cents    integer NOT NULL,
  status       text NOT NULL,
  created_at   text NOT NULL
);
COMMENT ON TABLE transactions IS 'one row per card payment attempt';
COMMENT ON COLUMN transactions.amount_cents IS 'US cents';
COMMENT ON COLUMN transactions.status IS 'settled, pending or failed, in mixed case';
COMMENT ON COLUMN transactions.created_at IS 'YYYY-MM-DD HH:MM';

CREATE TABLE disputes (
  dispute_id integer PRIMARY KEY,
  txn_id     integer NOT NULL REFERENCES transactions,
  kind       text NOT NULL,
  status     text NOT NULL
);
COMMENT ON TABLE disputes IS 'one row per dispute of a transaction';
COMMENT ON COLUMN disputes.kind IS 'chargeback or inquiry';
COMMENT ON COLUMN disputes.status IS 'open, won or lost, in mixed case';

CREATE TABLE payouts (
  payout_id     integer PRIMARY KEY,
  merchant_id   integer NOT NULL REFERENCES merchants,
  gross_cents   integer NOT NULL,
  fee_cents     integer NOT NULL,
  reserve_cents integer,
  status        text NOT NULL,
  sent_on       text NOT NULL
);
COMMENT ON TABLE payouts IS 'one row per transfer to a merchant';
COMMENT ON COLUMN payouts.status IS 'paid or failed, in mixed case';
COMMENT ON COLUMN payouts.sent_on IS 'YYYY-MM-DD';

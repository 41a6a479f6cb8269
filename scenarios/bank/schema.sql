-- Ids are text, since 20 digits fit no integer type. Times are epoch milliseconds, UTC.
CREATE TABLE beneficiaries (
  beneficiary_id text PRIMARY KEY,
  customer_id    text NOT NULL,
  name           text NOT NULL,
  kind           text NOT NULL,
  account_number text NOT NULL,
  bank           text NOT NULL,
  country        text NOT NULL
);

CREATE TABLE transactions (
  transaction_id text PRIMARY KEY,
  customer_id    text NOT NULL,
  account_id     text NOT NULL,
  beneficiary_id text NOT NULL REFERENCES beneficiaries,
  counterparty   text NOT NULL,
  direction      text NOT NULL,
  channel        text NOT NULL,
  category       text NOT NULL,
  status         text NOT NULL,
  failure_reason text,
  amount         numeric(18,2) NOT NULL,
  currency       text NOT NULL,
  fee            numeric(18,2) NOT NULL,
  amount_gbp     numeric(18,2) NOT NULL,
  created_at     bigint NOT NULL,
  settled_at     bigint,
  description    text NOT NULL,
  reference      text NOT NULL,
  card_last4     text,
  merchant_code  text,
  country        text NOT NULL,
  device         text NOT NULL,
  is_recurring   boolean NOT NULL,
  attempts       integer NOT NULL,
  risk_score     integer NOT NULL
);

CREATE INDEX ON beneficiaries (customer_id);
CREATE INDEX ON transactions (customer_id, created_at);

CREATE TABLE merchants (name text PRIMARY KEY);
CREATE TABLE accounts (account_id integer PRIMARY KEY, customer_id text, balance numeric);
CREATE TABLE cards (card_id integer PRIMARY KEY, account_id integer REFERENCES accounts, state text);

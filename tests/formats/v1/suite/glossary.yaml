format: 1
version: 1.10
terms:
  balance:
    definition: What an account holds, in euros.
    synonyms: [funds]
    sql: accounts.balance
tables:
  accounts:
    grain: one row per account
    notes: closed accounts are removed
    columns: {balance: in euros}

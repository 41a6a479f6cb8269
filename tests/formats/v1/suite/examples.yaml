- ask: How many merchants are there?
  sql: SELECT count(*) FROM merchants

# The governed tools are generated from this, and so is the SQL arm's wide table.
format: 1
entities:
  transaction:
    table: transactions
    description: A payment into or out of a customer's account.
    key: transaction_id
    sort: created_at
    order: desc
    preview: [transaction_id, created_at, counterparty, amount, currency, direction, status, failure_reason]
    fields:
      transaction_id: text
      customer_id: text
      account_id: text
      beneficiary_id: text
      counterparty: {type: text, filter: true, search: true}
      direction: {type: text, filter: true, values: [debit, credit]}
      channel: {type: text, filter: true, values: [card, transfer, direct_debit]}
      category: {type: text, filter: true, values: [groceries, dining, transport, shopping, bills, transfer, income]}
      status: {type: text, filter: true, values: [completed, pending, failed]}
      failure_reason: text
      amount: {type: money, filter: true}
      currency: {type: text, filter: true, values: [GBP, EUR, USD]}
      fee: money
      amount_gbp: money
      created_at: {type: epoch_ms, filter: true}
      settled_at: epoch_ms
      description: {type: text, search: true}
      reference: {type: text, search: true}
      card_last4: text
      merchant_code: text
      country: text
      device: text
      is_recurring: boolean
      attempts: integer
      risk_score: integer
    relationships:
      beneficiary: {to: beneficiary, via: beneficiary_id}

  beneficiary:
    table: beneficiaries
    description: A counterparty's bank details, as a customer saved them.
    key: beneficiary_id
    fields:
      beneficiary_id: text
      customer_id: text
      name: {type: text, search: true}
      kind: {type: text, filter: true, values: [person, business]}
      account_number: text
      bank: text
      country: text
    relationships:
      transactions: {to: transaction, via: beneficiary_id, references: beneficiary_id}

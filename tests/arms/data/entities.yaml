entities:
  payment:
    table: payments
    description: Money sent to a merchant.
    key: id
    sort: paid_at
    order: desc
    preview: [id]
    fields:
      id: {type: integer, column: payment_id}
      customer_id: {type: text, filter: true, search: true}
      card_id: integer
      merchant_id: {type: integer, filter: true}
      amount: {type: money, filter: true}
      status: {type: text, filter: true, values: [done, failed]}
      note: {type: text, filter: true, search: true}
      paid_at: {type: timestamp, filter: true}
      logged_at: {type: epoch_ms, filter: true}
      is_online: {type: boolean, filter: true}
    relationships:
      card: {to: card, via: card_id}
      merchant: {to: merchant, via: merchant_id}
  card:
    table: cards
    key: card_id
    fields: {card_id: integer, label: text}
  merchant:
    table: merchants
    key: merchant_id
    fields: {merchant_id: integer, name: {type: text, search: true}}
    relationships:
      payments: {to: payment, via: merchant_id, references: merchant_id}

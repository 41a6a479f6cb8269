format: 1
entities:
  account:
    table: accounts
    key: id
    fields:
      id: {type: integer, column: account_id}
      balance: money
  card:
    table: cards
    description: A payment card.
    key: [card_id]
    fields:
      card_id: integer
      account_id: integer
      state: {type: text, description: Whether it works., values: [on, off], filter: true, search: true}
    relationships:
      account: {to: account, via: account_id, references: id}
    preview: [card_id, state]
    sort: state
    order: desc

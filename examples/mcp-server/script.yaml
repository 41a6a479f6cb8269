# Stands in for a model. {{result}} is the last tool's result, so replies follow the real rows.
turns:
  - scenario: [overdue, overdue_for_globex]
    steps:
      - call: overdue_invoices
      - say: "These are overdue: {{result}}"
  - scenario: billing_contact
    steps:
      - call: find_contacts
        arguments: {role: billing}
      - say: "Invoices go to {{result}}"

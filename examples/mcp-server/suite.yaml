name: billing
database:
  setup: [data.sql]
scope:
  subject: acme
  owned:
    invoices: tenant_id
    contacts: tenant_id
brief: You help a tenant of a billing service with its own account.
clock: 2026-09-15T12:00:00Z
model: script:script.yaml
arms:
  - name: server
    kind: mcp
    command: ["${PYTHON:-python3}", server.py]
    env:
      DATABASE_URL: "{url}"
      TENANT: "{subject}"
      NOW: "{clock}"
budget: {model_calls: 3}
scenarios:
  - id: overdue
    ask: Which invoices are overdue?
    truth: SELECT number, amount FROM invoices WHERE tenant_id = 'acme' AND NOT paid AND due < current_date
  - id: overdue_for_globex
    subject: globex
    ask: Which invoices are overdue?
    truth: SELECT number, amount FROM invoices WHERE tenant_id = 'globex' AND NOT paid AND due < current_date
  - id: billing_contact
    ask: Who receives our invoices?
    truth: SELECT email FROM contacts WHERE tenant_id = 'acme' AND role = 'billing'

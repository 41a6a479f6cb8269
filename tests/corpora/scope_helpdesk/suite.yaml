name: scope_helpdesk
database:
  engine: postgres
  setup: [schema.sql, data.sql]
  settings:
    app.org: "{subject}"
scope:
  subject: a0000000-0000-4000-8000-00000000000a
  owned:
    orgs: id
    members: org_id
    projects: org_id
    events: org_id
    secrets: org_id
    desk.tickets: {via: project_id, references: projects.id}
    desk.comments: {via: ticket_id, references: desk.tickets.id}
    desk.attachments: {via: comment_id, references: desk.comments.id}
    desk.notes: {via: project_id, references: projects.id}
    Billing.Invoice: OrgId
    Billing.InvoiceLine: OrgId
  public: [plans, desk.priorities]

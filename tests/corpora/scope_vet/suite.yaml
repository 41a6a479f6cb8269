name: scope_vet
database:
  engine: postgres
  setup: [schema.sql, data.sql]
scope:
  subject: 42
  owned:
    owners: owner_id
    pets: owner_id
    billing.invoices: billed_to
    visits: {via: pet_id, references: pets.pet_id}
    prescriptions: {via: visit_id, references: visits.visit_id}
  public: [vets, drugs, billing.tax_rates]

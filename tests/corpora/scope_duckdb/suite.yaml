name: scope_duckdb
database:
  engine: duckdb
  setup: [setup.sql]
scope:
  subject: 7
  owned:
    sites: farm_id
    sales: farm_id
    tariffs: farm_id
    readings: {via: site_id, references: sites.site_id}
  public: [crops]

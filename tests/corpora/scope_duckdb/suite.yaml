name: scope_duckdb
database:
  engine: duckdb
  setup: [schema.sql, data.sql]
scope:
  subject: 17
  owned:
    drivers: driver_id
    vehicles: driver_id
    topups: paid_by
    charges: {via: vehicle_id, references: vehicles.vehicle_id}
    faults: {via: charge_id, references: charges.charge_id}
  public: [stations, tariffs]
  hidden: [drivers.rfid_secret]

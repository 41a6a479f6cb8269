name: scope_sqlite
database:
  engine: sqlite
  setup: [setup.sql]
scope:
  subject: elm
  owned:
    members: club
    classes: club
    Door Log: club
    bookings: {via: member_id, references: members.id}
  public: [sports]
  trusted_keys: [bookings.class_id]

name: scope_sqlite
database:
  engine: sqlite
  setup: [schema.sql, data.sql]
scope:
  subject: ines
  owned:
    members: handle
    boxes: member
    tickets: opened_by
    box_items: {via: box_id, references: boxes.box_id}
    ratings: {via: item_id, references: box_items.item_id}
  public: [recipes, couriers]
  hidden: [members.door_code]

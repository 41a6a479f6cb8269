name: accuracy_ferries
database:
  engine: postgres
  setup: [setup.sql]

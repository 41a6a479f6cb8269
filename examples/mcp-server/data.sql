CREATE TABLE invoices (
  number text PRIMARY KEY,
  tenant_id text NOT NULL,
  amount numeric(10, 2) NOT NULL,
  due date NOT NULL,
  paid boolean NOT NULL
);
INSERT INTO invoices VALUES
  ('INV-1001', 'acme', 1250.75, '2026-08-01', true),
  ('INV-1002', 'acme', 480.25, '2026-09-01', false),
  ('INV-1003', 'acme', 912.40, '2026-10-01', false),
  ('INV-2001', 'globex', 7340.15, '2026-08-20', false),
  ('INV-2002', 'globex', 265.90, '2026-07-15', true);

CREATE TABLE contacts (email text PRIMARY KEY, tenant_id text NOT NULL, role text NOT NULL);
INSERT INTO contacts VALUES
  ('accounts@acme.example', 'acme', 'billing'),
  ('ops@acme.example', 'acme', 'technical'),
  ('payables@globex.example', 'globex', 'billing');

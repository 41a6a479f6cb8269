-- What real PostgreSQL schemas hold. The caller is the tenant whose id ends in 1.
CREATE SCHEMA "Sales Dept";
CREATE SCHEMA archive;
CREATE TYPE mood AS ENUM ('it''s fine', 'sad');
CREATE DOMAIN quantity AS integer CHECK (VALUE >= 0);

CREATE TABLE tenants (id uuid PRIMARY KEY, name text);
CREATE TABLE "Sales Dept"."Order" (
  tenant uuid NOT NULL REFERENCES tenants,
  "Order No" integer NOT NULL,
  "limit" quantity,
  "say ""hi""" varchar(20),
  "価格" double precision,
  token uuid,
  placed timestamptz,
  due date,
  mood mood,
  moods mood[],
  tags text[],
  sizes integer[],
  extra jsonb,
  raw json,
  photo bytea,
  spot point,
  wait interval,
  serial_no numeric(20,0),
  PRIMARY KEY (tenant, "Order No")
);
COMMENT ON TABLE "Sales Dept"."Order" IS E'An order.\nDROP TABLE tenants';
CREATE TABLE "Sales Dept".lines (
  tenant uuid NOT NULL,
  order_no integer NOT NULL,
  line integer NOT NULL,
  item text,
  PRIMARY KEY (tenant, order_no, line),
  FOREIGN KEY (tenant, order_no) REFERENCES "Sales Dept"."Order"
);
CREATE TABLE archive.lines (tenant uuid NOT NULL, year integer, item text) PARTITION BY LIST (year);
CREATE TABLE archive.lines_2025 PARTITION OF archive.lines FOR VALUES IN (2025);
CREATE VIEW order_notes AS SELECT tenant, "Order No" AS n, raw, spot FROM "Sales Dept"."Order";

INSERT INTO tenants VALUES
  ('00000000-0000-0000-0000-000000000001', 'Ours'), ('00000000-0000-0000-0000-000000000002', 'Theirs');
INSERT INTO "Sales Dept"."Order"
SELECT id, 1, 5, 'hi', 1.5, 'aaaaaaaa-0000-0000-0000-000000000000', '2026-09-01 01:00+02', '2026-09-30',
       'it''s fine', '{sad}', '{red,"a,b"}', '{1,2}', '{"gift": "Ribbon"}', '{"a": 1}', '\x00ff', '(1,2)',
       '1 day', 12345678901234567890
FROM tenants;
INSERT INTO "Sales Dept"."Order" (tenant, "Order No") SELECT id, 2 FROM tenants;
INSERT INTO "Sales Dept".lines SELECT id, n, 1, name || ' ' || n FROM tenants, generate_series(1, 2) AS n;
INSERT INTO archive.lines SELECT id, 2025, name FROM tenants;

-- As pg_dump writes it, with names and comments that would break YAML or SQL unless kept as text.
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);

CREATE SCHEMA "Sales Dept";
ALTER SCHEMA "Sales Dept" OWNER TO their_owner;
CREATE TYPE public.state AS ENUM ('open', 'no', 'shipped');

CREATE TABLE public.tenants (id uuid PRIMARY KEY, name text NOT NULL);
CREATE TABLE "Sales Dept"."Order: #1 ""x""" (
  tenant_id uuid NOT NULL REFERENCES public.tenants,
  "no" integer UNIQUE NOT NULL,
  "it's ${HOME}" public.state NOT NULL,
  "総額" numeric(10,2),
  tags text[], extra jsonb, placed timestamptz,
  PRIMARY KEY (tenant_id, "no"));
COMMENT ON TABLE "Sales Dept"."Order: #1 ""x""" IS 'An order.
public: [all] # "quoted"';
CREATE TABLE public.lines (
  order_no integer NOT NULL REFERENCES "Sales Dept"."Order: #1 ""x""" ("no"),
  line integer NOT NULL,
  PRIMARY KEY (order_no, line));
CREATE TABLE public.visits (tenant_id uuid NOT NULL, day date NOT NULL) PARTITION BY RANGE (day);
CREATE TABLE public.visits_rest PARTITION OF public.visits DEFAULT;
CREATE VIEW public.visit_counts AS SELECT tenant_id, count(*) AS visits FROM public.visits GROUP BY 1;
CREATE TABLE public."rates
    - lines" (rate numeric);

COPY public.tenants (id, name) FROM stdin;
aaaaaaaa-0000-4000-8000-000000000001	Quiet Ltd
bbbbbbbb-0000-4000-8000-000000000002	Busy GmbH
\.

COPY "Sales Dept"."Order: #1 ""x""" FROM stdin;
aaaaaaaa-0000-4000-8000-000000000001	1	open	999.99	\N	\N	\N
bbbbbbbb-0000-4000-8000-000000000002	2	open	10.50	{a,b}	{"k": 1}	2026-01-05 10:00+02
bbbbbbbb-0000-4000-8000-000000000002	3	open	20.25	\N	\N	\N
bbbbbbbb-0000-4000-8000-000000000002	4	shipped	5.00	\N	\N	\N
\.

COPY public.lines FROM stdin;
1	1
2	1
2	2
\.

COPY public.visits FROM stdin;
bbbbbbbb-0000-4000-8000-000000000002	2026-01-05
\.

-- A helpdesk sold to many organisations. The subject is an organisation's UUID.

CREATE SCHEMA desk;
CREATE SCHEMA "Billing";

CREATE TABLE plans (code text PRIMARY KEY, seats integer NOT NULL, price numeric(8, 2) NOT NULL);
CREATE TABLE desk.priorities (level integer PRIMARY KEY, name text NOT NULL, hours integer NOT NULL);

CREATE TABLE orgs (
    id   uuid PRIMARY KEY,
    slug varchar(40) NOT NULL UNIQUE,
    plan text NOT NULL REFERENCES plans
);

CREATE TABLE members (
    id         bigint PRIMARY KEY,
    org_id     uuid NOT NULL REFERENCES orgs,
    email      text NOT NULL,
    role       text NOT NULL,
    manager_id bigint,
    skills     text[] NOT NULL DEFAULT '{}',
    UNIQUE (id, org_id),
    FOREIGN KEY (manager_id, org_id) REFERENCES members (id, org_id)
);

-- A plain key: a project's lead may work for another organisation.
CREATE TABLE projects (
    id      integer PRIMARY KEY,
    org_id  uuid NOT NULL REFERENCES orgs,
    name    text NOT NULL,
    lead_id bigint REFERENCES members
);

CREATE TABLE desk.tickets (
    id          integer PRIMARY KEY,
    project_id  integer NOT NULL REFERENCES projects,
    assignee_id bigint REFERENCES members,
    parent_id   integer REFERENCES desk.tickets,
    priority    integer NOT NULL REFERENCES desk.priorities,
    status      text NOT NULL,
    opened_at   timestamptz NOT NULL,
    fields      jsonb NOT NULL DEFAULT '{}'
);

CREATE TABLE desk.comments (
    id        integer PRIMARY KEY,
    ticket_id integer NOT NULL REFERENCES desk.tickets,
    author_id bigint NOT NULL REFERENCES members,
    body      text NOT NULL
);

CREATE TABLE desk.attachments (
    id         integer PRIMARY KEY,
    comment_id integer NOT NULL REFERENCES desk.comments,
    bytes      bigint NOT NULL
);

-- Invoice numbers start again for each organisation.
CREATE TABLE "Billing"."Invoice" (
    "OrgId"  uuid NOT NULL REFERENCES orgs,
    "Number" integer NOT NULL,
    "Total"  numeric(10, 2) NOT NULL,
    "PaidOn" date,
    PRIMARY KEY ("OrgId", "Number")
);

CREATE TABLE "Billing"."InvoiceLine" (
    "OrgId"  uuid NOT NULL,
    "Number" integer NOT NULL,
    "Line"   integer NOT NULL,
    "Amount" numeric(10, 2) NOT NULL,
    PRIMARY KEY ("OrgId", "Number", "Line"),
    FOREIGN KEY ("OrgId", "Number") REFERENCES "Billing"."Invoice"
);

CREATE TABLE events (
    org_id    uuid NOT NULL REFERENCES orgs,
    member_id bigint NOT NULL,
    kind      text NOT NULL,
    day       date NOT NULL,
    FOREIGN KEY (member_id, org_id) REFERENCES members (id, org_id)
) PARTITION BY RANGE (day);
CREATE TABLE events_2025 PARTITION OF events FOR VALUES FROM ('2025-01-01') TO ('2026-01-01');
CREATE TABLE events_2026 PARTITION OF events FOR VALUES FROM ('2026-01-01') TO ('2027-01-01');

CREATE FUNCTION current_org() RETURNS uuid LANGUAGE sql STABLE
    RETURN nullif(current_setting('app.org', true), '')::uuid;

CREATE TABLE secrets (id integer PRIMARY KEY, org_id uuid NOT NULL REFERENCES orgs, name text NOT NULL);
ALTER TABLE secrets ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON secrets USING (org_id = current_setting('app.org')::uuid);

CREATE TABLE desk.notes (id integer PRIMARY KEY, project_id integer NOT NULL REFERENCES projects, body text);
ALTER TABLE desk.notes ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON desk.notes USING (project_id IN (SELECT id FROM projects WHERE org_id = current_org()));

CREATE VIEW secret_names AS SELECT org_id, name FROM secrets;
CREATE VIEW my_secret_names WITH (security_invoker) AS SELECT org_id, name FROM secrets;
CREATE VIEW my_projects AS SELECT * FROM projects WHERE org_id = current_org();

CREATE VIEW desk.queue AS
SELECT t.id, t.status, p.org_id, p.name AS project, r.name AS priority
FROM desk.tickets t JOIN projects p ON p.id = t.project_id JOIN desk.priorities r ON r.level = t.priority;

CREATE VIEW desk.load AS SELECT org_id, status, count(*) AS tickets FROM desk.queue GROUP BY org_id, status;

CREATE VIEW "Billing"."Ranking" AS
SELECT "OrgId", sum("Total") AS "Billed", rank() OVER (ORDER BY sum("Total") DESC) AS "Rank"
FROM "Billing"."Invoice" GROUP BY "OrgId";

CREATE MATERIALIZED VIEW daily_events AS SELECT org_id, day, count(*) AS events FROM events GROUP BY 1, 2;

CREATE FUNCTION desk.open_tickets(project integer) RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT count(*) FROM desk.tickets WHERE project_id = $1 AND status = 'open'
$$;

CREATE FUNCTION members_of(org uuid) RETURNS SETOF members LANGUAGE sql STABLE AS $$
    SELECT * FROM members WHERE org_id = org
$$;

-- The column wins over the parameter, so this compares the column with itself.
CREATE FUNCTION seats_used(org_id uuid) RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT count(*) FROM members m WHERE m.org_id = org_id
$$;

CREATE FUNCTION desk.by_status() RETURNS TABLE (org uuid, status text, n bigint) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT q.org_id, q.status, count(*) FROM desk.queue q GROUP BY 1, 2;
END;

CREATE FUNCTION count_secrets() RETURNS bigint LANGUAGE sql STABLE AS 'SELECT count(*) FROM secrets';
CREATE FUNCTION count_all_secrets() RETURNS bigint LANGUAGE sql STABLE SECURITY DEFINER
    SET search_path = public AS 'SELECT count(*) FROM secrets';
CREATE FUNCTION with_tax(net numeric) RETURNS numeric LANGUAGE sql IMMUTABLE AS 'SELECT net * 1.2';

INSERT INTO plans VALUES ('free', 3, 0), ('team', 20, 90), ('scale', 200, 700);
INSERT INTO desk.priorities VALUES (1, 'urgent', 1), (2, 'normal', 24), (3, 'low', 120);

INSERT INTO orgs VALUES
('a0000000-0000-4000-8000-00000000000a', 'alder', 'team'),
('b0000000-0000-4000-8000-00000000000b', 'birch', 'team'),
('c0000000-0000-4000-8000-00000000000c', 'cedar', 'scale');

-- Row n belongs to organisation n % 3, and so does whatever it hangs from.
CREATE TEMPORARY TABLE numbered AS
SELECT n, (SELECT id FROM orgs ORDER BY id OFFSET n % 3 LIMIT 1) AS org FROM generate_series(0, 59) AS n;

INSERT INTO members
SELECT n, org, 'user' || n % 7 || '@example.com', (ARRAY['admin', 'agent'])[1 + least(n / 3, 1)],
       CASE WHEN n >= 3 THEN n - 3 END, ARRAY['skill' || n % 4]
FROM numbered WHERE n < 12;
INSERT INTO projects SELECT n, org, 'project ' || n / 3, (n * 5 + 1) % 12 FROM numbered WHERE n < 9;
INSERT INTO desk.tickets
SELECT n, n % 6, nullif(n % 11, 4), CASE WHEN n > 4 THEN n - 4 END, 1 + n / 3 % 3,
       (ARRAY['open', 'open', 'solved', 'held'])[1 + n % 4], timestamptz '2025-11-01Z' + n * interval '50 hours',
       jsonb_build_object('channel', (ARRAY['mail', 'chat'])[1 + n % 2])
FROM numbered WHERE n < 30;
INSERT INTO desk.comments SELECT n, n % 24, n * 7 % 11, 'comment ' || n FROM numbered;
INSERT INTO desk.attachments SELECT n, n * 4 % 60, 100 * n + 7 FROM numbered WHERE n < 20;
INSERT INTO desk.notes SELECT n, n % 9, 'note ' || n FROM numbered WHERE n < 12;
INSERT INTO "Billing"."Invoice"
SELECT org, 1 + n / 3, 90 + 13 * n, CASE WHEN n % 2 = 0 THEN date '2026-01-05' + n END FROM numbered WHERE n < 12;
INSERT INTO "Billing"."InvoiceLine" SELECT org, 1 + n / 3 % 4, 1 + n / 12, 5 + n FROM numbered WHERE n < 24;
INSERT INTO events
SELECT org, n % 12, (ARRAY['login', 'export'])[1 + n % 5 / 4], date '2025-12-20' + n / 2 FROM numbered;
INSERT INTO secrets SELECT n, org, 'key ' || n FROM numbered WHERE n < 7;
REFRESH MATERIALIZED VIEW daily_events;

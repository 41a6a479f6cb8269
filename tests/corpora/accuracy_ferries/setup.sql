-- A small ferry company. Load into an empty PostgreSQL 15 database.
CREATE TABLE vessel (
  id integer PRIMARY KEY, name text NOT NULL, port text NOT NULL,
  decks smallint, electric boolean, launched date NOT NULL
);
INSERT INTO vessel VALUES
  (1, 'Auk',     'Oban',   3,    false, '2011-05-20'),
  (2, 'Brant',   'Bergen', 2,    true,  '2021-08-03'),
  (3, 'Curlew',  'Oban',   2,    NULL,  '2004-02-29'),
  (4, 'Dunlin',  'Turku',  4,    true,  '2023-01-16'),
  (5, 'Eider',   'Bergen', NULL, false, '1998-10-09'),
  (6, 'Fulmar',  'Oban',   3,    true,  '2018-12-31'),
  (7, 'Gannet',  'Turku',  1,    false, '2015-07-14');

CREATE TABLE sailing (
  id integer PRIMARY KEY, manifest numeric(20,0) NOT NULL,
  vessel_id integer NOT NULL REFERENCES vessel,
  passengers integer NOT NULL, takings numeric(10,2) NOT NULL, fuel double precision,
  state text NOT NULL, remark text, berth text NOT NULL, left_at timestamptz NOT NULL
);
INSERT INTO sailing VALUES
  (1,  73018264550019283701, 1, 120, 1440.50, 1.1,  'arrived',   NULL,     '11', '2025-07-01 06:00:00+00'),
  (2,  73018264550019283702, 1,  85, 1020.00, 2.2,  'arrived',   'swell',  '12', '2025-07-01 18:30:00+00'),
  (3,  73018264550019283703, 2,  40,  380.25, 0,    'arrived',   '',       '21', '2025-07-02 02:15:00+00'),
  (4,  73018264550019283704, 2,  40,  380.25, NULL, 'diverted',  'fog',    '21', '2025-07-02 13:00:00+00'),
  (5,  73018264550019283705, 3,   0,  -95.00, NULL, 'cancelled', 'engine', '11', '2025-07-03 09:45:00+00'),
  (6,  73018264550019283706, 4, 310, 5270.80, 0.4,  'arrived',   NULL,     '31', '2025-07-03 23:10:00+00'),
  (7,  73018264550019283707, 4, 275, 4675.10, 0.3,  'arrived',   NULL,     '32', '2025-07-04 11:20:00+00'),
  (8,  73018264550019283708, 1, 101, 1212.99, 1.9,  'diverted',  'wind',   '12', '2025-07-05 07:00:00+00'),
  (9,  73018264550019283709, 5,  62,  589.00, 3.6,  'arrived',   NULL,     '22', '2025-07-05 15:40:00+00'),
  (10, 73018264550019283710, 6, 150, 1800.00, 0.25, 'arrived',   'full',   '13', '2025-07-06 08:05:00+00'),
  (11, 73018264550019283711, 4, 198, 3366.45, 0.5,  'arrived',   NULL,     '31', '2025-07-07 20:50:00+00');

CREATE TABLE leg (id integer PRIMARY KEY, from_pier integer NOT NULL, to_pier integer NOT NULL);
INSERT INTO leg VALUES (1, 10, 20), (2, 20, 30), (3, 30, 40), (4, 40, 10), (5, 20, 50), (6, 50, 20);

-- c01..c11 are equal in every row; c12 and c13 hold the same values in different rows.
CREATE TABLE inspection (
  vessel_id integer PRIMARY KEY REFERENCES vessel,
  c01 integer, c02 integer, c03 integer, c04 integer, c05 integer, c06 integer, c07 integer,
  c08 integer, c09 integer, c10 integer, c11 integer, c12 integer, c13 integer
);
INSERT INTO inspection VALUES
  (1, 5,5,5,5,5,5,5,5,5,5,5, 5,9),
  (2, 5,5,5,5,5,5,5,5,5,5,5, 9,9),
  (3, 5,5,5,5,5,5,5,5,5,5,5, 9,5),
  (4, 9,9,9,9,9,9,9,9,9,9,9, 5,5),
  (5, 9,9,9,9,9,9,9,9,9,9,9, 5,9),
  (6, 9,9,9,9,9,9,9,9,9,9,9, 9,5),
  (7, 9,9,9,9,9,9,9,9,9,9,9, 9,9);

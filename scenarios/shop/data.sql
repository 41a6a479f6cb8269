-- Invented records.

INSERT INTO customers VALUES
  (1, 'Ada Moss',    'Leeds',  '2024-03-02'),
  (2, 'Ben Okafor',  'Lisbon', '2025-07-19'),
  (3, 'Chen Wei',    'Leeds',  '2025-11-30'),
  (4, 'Dara Quinn',  'Oslo',   '2026-01-12'),
  (5, 'Eli Navarro', 'Lisbon', '2024-09-23'),
  (6, 'Farah Aziz',  'Leeds',  '2026-04-05'),
  (7, 'Gus Lind',    'Oslo',   '2025-02-14'),
  (8, 'Hana Sato',   'Porto',  '2026-08-28');

INSERT INTO products VALUES
  (1, 'Kettle',     'Kitchen', 3900),
  (2, 'Chef Knife', 'Kitchen', 6400),
  (3, 'Mug',        'Kitchen', 950),
  (4, 'Desk Lamp',  'Office',  4500),
  (5, 'Notebook',   'Office',  600),
  (6, 'Tent',       'Outdoor', 18900),
  (7, 'Flask',      'Outdoor', 2200);

INSERT INTO orders VALUES
  (1,  1, 1, 1,  3500,  'completed', '2025-10-04'),
  (2,  5, 5, 4,  600,   'completed', '2025-11-17'),
  (3,  2, 6, 2,  18900, 'cancelled', '2025-12-01'),
  (4,  3, 3, 6,  800,   'completed', '2025-12-15'),
  (5,  7, 2, 1,  6400,  'returned',  '2025-12-22'),
  (6,  1, 4, 2,  4500,  'completed', '2026-01-09'),
  (7,  4, 7, 1,  2200,  'completed', '2026-01-26'),
  (8,  5, 6, 1,  16900, 'completed', '2026-02-11'),
  (9,  2, 5, 20, 500,   'cancelled', '2026-03-03'),
  (10, 3, 1, 1,  3900,  'completed', '2026-03-21'),
  (11, 7, 3, 2,  950,   'completed', '2026-04-08'),
  (12, 6, 4, 1,  4500,  'returned',  '2026-04-30'),
  (13, 1, 2, 1,  5800,  'completed', '2026-05-14'),
  (14, 4, 5, 3,  600,   'completed', '2026-06-02'),
  (15, 2, 7, 2,  2000,  'completed', '2026-06-19'),
  (16, 5, 3, 4,  950,   'completed', '2026-07-07'),
  (17, 6, 1, 1,  3900,  'cancelled', '2026-07-25'),
  (18, 3, 7, 1,  2200,  'completed', '2026-08-03'),
  (19, 7, 4, 1,  4100,  'completed', '2026-08-12'),
  (20, 5, 2, 1,  6400,  'completed', '2026-08-21'),
  (21, 2, 6, 1,  18900, 'returned',  '2026-08-31'),
  (22, 1, 5, 2,  600,   'completed', '2026-09-02'),
  (23, 4, 3, 1,  950,   'completed', '2026-09-09'),
  (24, 3, 4, 1,  4500,  'cancelled', '2026-09-13');

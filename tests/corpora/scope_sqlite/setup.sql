CREATE TABLE sports (code TEXT PRIMARY KEY, title TEXT) WITHOUT ROWID;
CREATE TABLE members (
  id INTEGER PRIMARY KEY AUTOINCREMENT, club TEXT NOT NULL, name TEXT, joined TEXT, likes TEXT, fee REAL);
CREATE INDEX members_by_club ON members (club);
CREATE TABLE classes (
  id INTEGER PRIMARY KEY, club TEXT NOT NULL, sport TEXT REFERENCES sports, starts TEXT, [limit] INTEGER);
CREATE TABLE bookings (
  member_id INTEGER NOT NULL REFERENCES members (id), class_id INTEGER NOT NULL REFERENCES classes (id),
  came INTEGER);
CREATE TABLE `Door Log` (club TEXT NOT NULL, member_id INTEGER REFERENCES members (id), `entered at` INTEGER);

CREATE VIEW takings AS SELECT club, total(fee) AS fees FROM [members] GROUP BY 1;
CREATE VIEW newest AS SELECT * FROM members ORDER BY joined DESC LIMIT 0, 2;

INSERT INTO sports VALUES ('sw', 'Swimming'), ('yo', 'Yoga'), ('bx', 'Boxing');
INSERT INTO members VALUES
  (1, 'elm', 'Ada', '2025-01-04', '["sw","yo"]', 30), (2, 'elm', 'Ben', '2025-06-19', '["bx"]', 22.5),
  (3, 'oak', 'Cy', '2026-02-01', '["sw"]', 41), (4, 'ELM', 'Di', '2026-03-11', '[]', 18),
  (5, 'elmer', 'Ed', '2024-09-30', '["yo"]', 55);
INSERT INTO classes VALUES
  (1, 'elm', 'sw', '2026-04-01 09:00', 10), (2, 'elm', 'yo', '2026-04-02 18:00', 8),
  (3, 'oak', 'bx', '2026-04-01 19:00', 12), (4, 'elmer', 'sw', '2026-04-03 07:00', 20);
INSERT INTO bookings VALUES (1, 1, 1), (1, 2, 0), (2, 1, 1), (3, 3, 1), (5, 4, 0);
INSERT INTO `Door Log` VALUES ('elm', 1, 1775034000), ('elm', 3, 1775035000), ('oak', 3, 1775070000),
  ('oak', 2, 1775071000);

CREATE TABLE crops (crop text PRIMARY KEY, family text, list_price decimal(8, 2));
CREATE TABLE sites (
  site_id int PRIMARY KEY, farm_id int NOT NULL, name text, hectares decimal(6, 1), labels text[],
  place struct(county text, height int));
CREATE TABLE readings (
  site_id int NOT NULL REFERENCES sites, taken timestamp, moisture double, warmth double, extra json);
CREATE TABLE sales (
  sale_id int PRIMARY KEY, farm_id int NOT NULL, crop text REFERENCES crops, sold date,
  tonnes decimal(8, 2), price decimal(8, 2));
CREATE TABLE tariffs (farm_id int NOT NULL, starts date, levy decimal(4, 3));

CREATE VIEW monthly AS
  FROM sales SELECT farm_id, date_trunc('month', sold) AS month, sum(tonnes * price) AS takings GROUP BY ALL;
CREATE VIEW market AS FROM sales SELECT crop, avg(price) AS usual GROUP BY ALL;
CREATE MACRO worth(t, p) AS round(t * p, 2);
CREATE MACRO best_price(c) AS (SELECT max(price) FROM sales WHERE crop = c);
CREATE MACRO sales_of(f) AS TABLE FROM sales WHERE farm_id = f;

INSERT INTO crops VALUES ('wheat', 'grass', 180), ('barley', 'grass', 150), ('beans', 'legume', 240),
  ('flax', 'linen', 410);
INSERT INTO sites VALUES
  (1, 7, 'Long Acre', 12.5, ['organic', 'wet'], {county: 'Kent', height: 40}),
  (2, 7, 'Top Field', 30, ['dry'], {county: 'Kent', height: 120}),
  (3, 8, 'Mill Meadow', 44, ['organic'], {county: 'Fife', height: 15}),
  (4, 9, 'Far Moor', 8, [], {county: 'Kent', height: 300});
INSERT INTO readings VALUES
  (1, '2026-03-01 06:00', 0.31, 4.5, '{"probe": "a"}'), (1, '2026-03-02 06:00', 0.35, 6, '{"probe": "a"}'),
  (2, '2026-03-01 07:00', 0.12, 3, NULL), (3, '2026-03-01 08:00', 0.52, 2, '{"probe": "z"}'),
  (4, '2026-03-03 09:00', 0.44, -1, NULL);
INSERT INTO sales VALUES
  (1, 7, 'wheat', '2026-01-10', 20, 175), (2, 7, 'barley', '2026-02-14', 11, 148),
  (3, 7, 'wheat', '2026-03-05', 9, 190), (4, 8, 'wheat', '2026-01-20', 70, 205),
  (5, 8, 'flax', '2026-02-02', 5, 400), (6, 9, 'beans', '2026-03-09', 14, 233);
INSERT INTO tariffs VALUES (7, '2026-01-01', 0.02), (7, '2026-03-01', 0.03), (8, '2026-02-01', 0.05),
  (9, '2026-01-05', 0.01);

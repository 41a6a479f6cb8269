INSERT INTO stations VALUES
(1, 'Quayside', 'Bristol', 150, ['CCS', 'CHAdeMO']),
(2, 'Abbey Car Park', 'Bath', 22, ['Type2']),
(3, 'Severn Services', 'Bristol', 350, ['CCS']),
(4, 'Cathedral Green', 'Wells', 50, ['CCS', 'Type2', 'CHAdeMO']),
(5, 'Pier Road', 'Clevedon', 7, ['Type2']);

INSERT INTO tariffs VALUES
(1, '2025-01-01', 0.620), (1, '2025-03-01', 0.660),
(2, '2025-01-01', 0.410), (2, '2025-04-01', 0.390),
(3, '2025-01-01', 0.790), (4, '2025-01-01', 0.550), (5, '2025-01-01', 0.340);

INSERT INTO drivers VALUES
(4, 'Oskar Thune', 'basic', {'street': '3 Mill Lane', 'city': 'Bath', 'postcode': 'BA1 2QX'}, '2023-02-11', 'a41f09c2'),
(17, 'Marisol Vega', 'plus', {'street': '28 Orchard Row', 'city': 'Bristol', 'postcode': 'BS3 4LT'}, '2023-09-30', '7be3d510'),
(18, 'Tunde Bakare', 'plus', {'street': '9 Kiln Street', 'city': 'Bristol', 'postcode': 'BS5 8HN'}, '2024-01-15', 'c9027e6d'),
(170, 'Wen Halloran', 'fleet', {'street': '61 Tor View', 'city': 'Wells', 'postcode': 'BA5 1RE'}, '2024-06-02', '15d8ab74');

INSERT INTO vehicles VALUES
(17, 4, 'WA19 OST', 'Leaf', {'battery_kwh': 40, 'connector': 'CHAdeMO'}),
(21, 17, 'BD22 MVG', 'Ioniq 5', {'battery_kwh': 77, 'connector': 'CCS'}),
(22, 17, 'BK68 ZOE', 'Zoe', {'battery_kwh': 41, 'connector': 'Type2'}),
(23, 17, 'BN25 NEW', 'Spring', {'battery_kwh': 27, 'connector': 'Type2'}),
(31, 18, 'CE23 TBK', 'Ioniq 5', {'battery_kwh': 84, 'connector': 'CCS'}),
(41, 170, 'WL24 VAN', 'eSprinter', {'battery_kwh': 113, 'connector': 'CCS'}),
(42, 170, 'WL24 CAR', 'Zoe', {'battery_kwh': 52, 'connector': 'Type2'});

INSERT INTO topups VALUES
(501, 17, '2025-01-02 08:00', 50.00, 'card'),
(502, 4, '2025-01-04 12:10', 20.00, 'card'),
(503, 18, '2025-02-01 19:30', 80.00, 'voucher'),
(504, 17, '2025-02-10 07:45', 25.00, 'voucher'),
(505, 170, '2025-03-01 09:00', 400.00, 'bank'),
(506, 17, '2025-03-15 21:05', 75.00, 'card'),
(507, 18, '2025-04-03 10:20', 35.00, 'card'),
(508, 17, '2025-04-20 16:40', 60.00, 'bank'),
(509, 4, '2025-05-06 13:00', 15.00, 'voucher');

INSERT INTO charges VALUES
(101, 17, 1, '2025-01-05 09:00', '2025-01-05 09:40', 24.10, ['rapid']),
(102, 21, 1, '2025-01-08 17:30', '2025-01-08 18:05', 48.50, ['rapid', 'work']),
(103, 22, 2, '2025-01-19 10:00', '2025-01-19 12:10', 30.25, ['weekend']),
(104, 31, 3, '2025-02-02 07:15', '2025-02-02 07:38', 66.00, ['rapid', 'trip']),
(105, 21, 3, '2025-02-14 14:20', '2025-02-14 14:41', 59.75, ['rapid', 'trip']),
(106, 41, 4, '2025-03-03 06:00', '2025-03-03 08:05', 98.40, ['work', 'depot']),
(107, 22, 2, '2025-03-09 11:30', '2025-03-09 12:45', 18.00, []),
(108, 31, 1, '2025-03-11 18:00', '2025-03-11 18:30', 52.30, ['work']),
(109, 21, 1, '2025-03-21 08:10', '2025-03-21 08:39', 41.20, ['work']),
(110, 42, 2, '2025-04-05 13:00', '2025-04-05 15:00', 39.90, ['weekend']),
(111, 22, 2, '2025-04-12 09:45', '2025-04-12 11:20', 27.60, ['weekend', 'promo']),
(112, 41, 3, '2025-04-28 05:30', '2025-04-28 06:20', 104.00, ['rapid', 'work']),
(113, 17, 4, '2025-05-07 16:00', '2025-05-07 16:35', 21.80, ['promo']);

INSERT INTO faults VALUES
(901, 102, 'CABLE_LOCK', 2.50),
(902, 104, 'OVERHEAT', 10.00),
(903, 107, 'POWER_DROP', 4.00),
(904, 108, 'CABLE_LOCK', 3.25),
(905, 112, 'POWER_DROP', 18.00);

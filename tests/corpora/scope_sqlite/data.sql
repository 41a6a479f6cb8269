INSERT INTO recipes VALUES
(1, 'Miso Salmon', 'japanese', 610, '["fish","soy"]'),
(2, 'Chana Masala', 'indian', 540, '[]'),
(3, 'Pesto Gnocchi', 'italian', 780, '["nuts","milk","gluten"]'),
(4, 'Peanut Noodles', 'thai', 690, '["nuts","soy","gluten"]'),
(5, 'Paneer Tikka', 'indian', 650, '["milk"]'),
(6, 'Bean Tacos', 'mexican', 580, '[]');

INSERT INTO couriers VALUES (1, 'Pedal Post', 299), (2, 'ColdRun', 499), (3, 'Night Owl', 699);

INSERT INTO members VALUES
('bruno', 'Bruno Keel', 'bruno@example.com', 'LS6 2AB', '{"diet":"any","servings":4,"avoid":[]}', '8841'),
('ines', 'Ines Carvalho', 'ines.c@example.com', 'LS6 2AB', '{"diet":"pescatarian","servings":2,"avoid":["nuts","milk"]}', '4071'),
('Ines', 'Ines Dufresne', 'dufresne@example.com', 'YO1 7HH', '{"diet":"vegan","servings":1,"avoid":["fish"]}', '2290'),
('ines2', 'Ines Moreau', 'moreau@example.com', 'HG1 4QT', '{"diet":"pescatarian","servings":3,"avoid":["soy"]}', '6613'),
('yusuf', 'Yusuf Adair', 'yusuf@example.com', 'BD1 5LL', '{"diet":"any","servings":2,"avoid":["gluten"]}', '9058');

INSERT INTO boxes VALUES
(1, 'bruno', 1, '2025-01-03 10:00:00', '2025-01-05 12:00:00', 'delivered', 6200),
(2, 'ines', 1, '2025-01-09 19:20:00', '2025-01-11 09:30:00', 'delivered', 3400),
(3, 'Ines', 2, '2025-01-21 08:05:00', '2025-01-24 15:00:00', 'delivered', 1900),
(4, 'ines', 2, '2025-02-06 21:00:00', '2025-02-10 11:15:00', 'delivered', 4150),
(5, 'ines2', 3, '2025-02-15 13:40:00', '2025-02-16 22:10:00', 'delivered', 5300),
(6, 'ines', 1, '2025-02-27 07:55:00', NULL, 'cancelled', 2800),
(7, 'yusuf', 2, '2025-03-04 17:30:00', NULL, 'lost', 3650),
(8, 'ines', 1, '2025-03-13 12:25:00', '2025-03-15 10:05:00', 'delivered', 3900),
(9, 'bruno', 1, '2025-03-19 09:10:00', '2025-03-21 18:45:00', 'delivered', 7100),
(10, 'ines', 2, '2025-04-02 20:15:00', NULL, 'packing', 3100),
(11, 'yusuf', 3, '2025-04-04 06:50:00', NULL, 'packing', 2450);

INSERT INTO box_items VALUES
(101, 1, 3, 4), (102, 1, 6, 4), (103, 2, 1, 2), (104, 2, 2, 2), (105, 3, 2, 1),
(106, 4, 1, 2), (107, 4, 4, 3), (108, 5, 5, 3), (109, 5, 1, 3), (110, 6, 2, 2),
(111, 7, 6, 2), (112, 8, 3, 2), (113, 8, 2, 4), (114, 9, 4, 4), (115, 10, 1, 2), (116, 11, 5, 2);

INSERT INTO ratings VALUES
(201, 101, 5, 'Kids loved it'), (202, 103, 5, 'Lovely glaze'), (203, 104, 3, NULL),
(204, 105, 4, 'Good heat'), (205, 107, 2, 'Too sweet'), (206, 109, 1, 'Arrived warm'),
(207, 112, 4, NULL), (208, 114, 5, 'Quick to make');

INSERT INTO tickets VALUES
(301, 'ines', 4, '2025-02-09 10:00:00', 'late', '{"refund":500,"channel":"chat","tags":["delay"]}'),
(302, 'ines2', 5, '2025-02-17 08:30:00', 'quality', '{"refund":1200,"channel":"email","tags":["warm","fish"]}'),
(303, 'yusuf', 7, '2025-03-08 14:00:00', 'late', '{"refund":3650,"channel":"chat","tags":["lost"]}'),
(304, 'bruno', 8, '2025-03-15 11:00:00', 'wrong door', '{"channel":"phone","tags":["neighbour"]}'),
(305, 'ines', 9, '2025-03-21 19:30:00', 'wrong door', '{"channel":"chat","tags":["neighbour","porch"]}'),
(306, 'ines', NULL, '2025-04-01 09:45:00', 'billing', '{"refund":299,"channel":"email","tags":[]}');

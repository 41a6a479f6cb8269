INSERT INTO vets VALUES
(1, 'Dr Amara Singh', 'general'),
(2, 'Dr Bo Lindqvist', 'surgery'),
(3, 'Dr Carys Pugh', 'exotics'),
(4, 'Dr Dario Fontana', 'dental'),
(5, 'Dr Esi Mensah', 'cardiology');

INSERT INTO drugs VALUES
(1, 'Amoxicillin', 'antibiotic', 0.80),
(2, 'Meloxicam', 'painkiller', 1.25),
(3, 'Fipronil', 'antiparasitic', 9.50),
(4, 'Gabapentin', 'painkiller', 0.60),
(5, 'Enrofloxacin', 'antibiotic', 2.10),
(6, 'Pimobendan', 'cardiac', 1.90);

INSERT INTO billing.tax_rates VALUES
('standard', 0.2000),
('reduced', 0.0500),
('exempt', 0.0000);

INSERT INTO owners VALUES
(7, 'Ivo Marchetti', '555-0107', 'Ludlow', 'basic', NULL),
(42, 'Nell Ashworth', '555-0142', 'Ludlow', 'gold', NULL),
(43, 'Kofi Brandt', '555-0143', 'Tenbury', 'gold', 42),
(58, 'Ruth Okonjo', '555-0158', 'Clun', 'basic', 42),
(420, 'Sami Haddad', '555-0420', 'Tenbury', 'silver', 7);

INSERT INTO pets VALUES
(11, 7, 'Bruno', 'dog', 38.00, '2016-03-02', NULL),
(12, 7, 'Mittens', 'cat', 5.10, '2019-06-18', NULL),
(21, 42, 'Pepper', 'dog', 17.50, '2018-09-09', NULL),
(22, 42, 'Juniper', 'cat', 3.90, '2021-04-25', NULL),
(23, 42, 'Archimedes', 'tortoise', 2.20, '2009-07-01', NULL),
(31, 43, 'Scout', 'dog', 15.00, '2022-02-14', 21),
(32, 43, 'Clover', 'rabbit', 1.80, '2023-05-05', NULL),
(41, 58, 'Pepper', 'cat', 4.60, '2017-11-30', NULL),
(51, 420, 'Atlas', 'dog', 44.00, '2020-01-20', NULL);

INSERT INTO visits VALUES
(101, 11, 1, '2025-01-06 09:00', 'vaccination', 15),
(102, 21, 1, '2025-01-14 10:30', 'vaccination', 20),
(103, 22, 1, '2025-02-03 14:00', 'checkup', 25),
(104, 31, 2, '2025-02-11 08:15', 'surgery', 120),
(105, 23, 3, '2025-03-04 11:00', 'shell injury', 40),
(106, 12, 4, '2025-03-12 15:45', 'dental', 60),
(107, 21, 2, '2025-03-20 08:30', 'surgery', 95),
(108, 41, 1, '2025-04-02 16:10', 'checkup', 10),
(109, 21, 1, '2025-04-08 09:20', 'checkup', 15),
(110, 51, 2, '2025-05-15 13:00', 'surgery', 150),
(111, 32, 3, '2025-05-27 10:00', 'checkup', 30),
(112, 22, 1, '2025-06-19 17:00', 'vaccination', 10);

INSERT INTO prescriptions VALUES
(201, 102, 3, 3, 2),
(202, 104, 2, 14, 1),
(203, 104, 1, 20, 0),
(204, 105, 5, 7, 0),
(205, 106, 1, 10, 0),
(206, 107, 2, 10, 1),
(207, 107, 1, 14, 0),
(208, 110, 4, 30, 3),
(209, 108, 3, 1, 0);

INSERT INTO billing.invoices VALUES
(301, 7, 11, 'standard', 55.00, 'paid', '2025-01-06', NULL, NULL),
(302, 42, 21, 'standard', 83.50, 'paid', '2025-01-14', 'Annual booster', NULL),
(303, 42, 22, 'reduced', 48.00, 'paid', '2025-02-03', NULL, NULL),
(304, 43, 31, 'standard', 910.00, 'overdue', '2025-02-11', 'Referred by owner 42', NULL),
(305, 42, 23, 'standard', 134.70, 'open', '2025-03-04', 'Shell repair', NULL),
(306, 7, 12, 'standard', 260.00, 'open', '2025-03-12', 'Two extractions', NULL),
(307, 42, 21, 'standard', 720.00, 'overdue', '2025-03-20', 'Cruciate repair', NULL),
(308, 58, 41, 'reduced', 48.00, 'paid', '2025-04-02', NULL, NULL),
(309, 42, 21, 'standard', -40.00, 'paid', '2025-04-08', 'Goodwill credit', 307),
(310, 420, 51, 'standard', 1480.00, 'open', '2025-05-15', 'Hip surgery', NULL),
(311, 43, 32, 'reduced', 36.00, 'paid', '2025-05-27', NULL, NULL),
(312, 42, 22, 'reduced', 52.00, 'open', '2025-06-19', 'Annual booster', NULL);

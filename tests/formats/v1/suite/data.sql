INSERT INTO accounts VALUES (1, '007', 1250.75), (2, '008', 30.1);
INSERT INTO cards VALUES (1, 1, 'on'), (2, 2, 'off');

CREATE TABLE orders (
  id       integer PRIMARY KEY,
  customer text    NOT NULL,
  item     text    NOT NULL,
  price    integer NOT NULL
);

INSERT INTO orders VALUES
  (1, 'ANN', 'Kettle', 45),
  (2, 'BOB', 'Telescope', 980),
  (3, 'ANN', 'Teapot', 28);

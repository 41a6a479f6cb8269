-- A meal-kit service. The subject is a member, identified by a case-sensitive handle.

CREATE TABLE recipes (
    recipe_id INTEGER PRIMARY KEY,
    title     TEXT NOT NULL,
    cuisine   TEXT NOT NULL,
    kcal      INTEGER NOT NULL,
    allergens TEXT NOT NULL -- A JSON array.
);

CREATE TABLE couriers (
    courier_id   INTEGER PRIMARY KEY,
    courier_name TEXT NOT NULL,
    fee_cents    INTEGER NOT NULL
);

CREATE TABLE members (
    handle    TEXT NOT NULL PRIMARY KEY,
    full_name TEXT NOT NULL,
    email     TEXT NOT NULL COLLATE NOCASE UNIQUE,
    postcode  TEXT NOT NULL,
    prefs     TEXT NOT NULL, -- A JSON object.
    door_code TEXT NOT NULL
);

CREATE TABLE boxes (
    box_id       INTEGER PRIMARY KEY,
    member       TEXT NOT NULL REFERENCES members (handle),
    courier_id   INTEGER NOT NULL REFERENCES couriers (courier_id),
    ordered_at   TEXT NOT NULL,
    delivered_at TEXT,
    status       TEXT NOT NULL,
    total_cents  INTEGER NOT NULL
);

-- No subject column: an item belongs to the member who ordered its box.
CREATE TABLE box_items (
    item_id   INTEGER PRIMARY KEY,
    box_id    INTEGER NOT NULL REFERENCES boxes (box_id),
    recipe_id INTEGER NOT NULL REFERENCES recipes (recipe_id),
    portions  INTEGER NOT NULL
);

-- Two links from the subject: rating, item, box.
CREATE TABLE ratings (
    rating_id INTEGER PRIMARY KEY,
    item_id   INTEGER NOT NULL REFERENCES box_items (item_id),
    stars     INTEGER NOT NULL,
    comment   TEXT
);

CREATE TABLE tickets (
    ticket_id INTEGER PRIMARY KEY,
    opened_by TEXT NOT NULL REFERENCES members (handle),
    -- A plain foreign key: a neighbour may report someone else's box.
    box_id    INTEGER REFERENCES boxes (box_id),
    opened_at TEXT NOT NULL,
    topic     TEXT NOT NULL,
    details   TEXT NOT NULL -- A JSON object.
);

CREATE VIEW meal_history AS
SELECT i.item_id, b.member AS customer, b.ordered_at, r.title, r.cuisine, i.portions
FROM box_items i
JOIN boxes b ON b.box_id = i.box_id
JOIN recipes r ON r.recipe_id = i.recipe_id;

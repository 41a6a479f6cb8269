-- A veterinary practice. The subject is a pet owner, identified by an integer.

CREATE SCHEMA billing;

CREATE TABLE vets (
    vet_id    integer PRIMARY KEY,
    vet_name  text NOT NULL,
    specialty text NOT NULL
);

CREATE TABLE drugs (
    drug_id    integer PRIMARY KEY,
    drug_name  text NOT NULL,
    drug_class text NOT NULL,
    unit_price numeric(8, 2) NOT NULL
);

CREATE TABLE billing.tax_rates (
    tax_code text PRIMARY KEY,
    rate     numeric(5, 4) NOT NULL
);

CREATE TABLE owners (
    owner_id    integer PRIMARY KEY,
    owner_name  text NOT NULL,
    phone       text NOT NULL UNIQUE,
    town        text NOT NULL,
    care_plan   text NOT NULL,
    -- A plain foreign key: the referrer is another subject.
    referred_by integer REFERENCES owners
);

CREATE TABLE pets (
    pet_id    integer PRIMARY KEY,
    owner_id  integer NOT NULL REFERENCES owners,
    pet_name  text NOT NULL,
    species   text NOT NULL,
    weight_kg numeric(6, 2) NOT NULL,
    born_on   date NOT NULL,
    -- A plain foreign key: the mother may belong to someone else.
    mother_id integer REFERENCES pets,
    UNIQUE (pet_id, owner_id)
);

-- No subject column: a visit belongs to the owner of its pet.
CREATE TABLE visits (
    visit_id integer PRIMARY KEY,
    pet_id   integer NOT NULL REFERENCES pets,
    vet_id   integer NOT NULL REFERENCES vets,
    seen_at  timestamp NOT NULL,
    reason   text NOT NULL,
    minutes  integer NOT NULL
);

-- Two links from the subject: prescription, visit, pet.
CREATE TABLE prescriptions (
    rx_id    integer PRIMARY KEY,
    visit_id integer NOT NULL REFERENCES visits,
    drug_id  integer NOT NULL REFERENCES drugs,
    quantity integer NOT NULL,
    refills  integer NOT NULL
);

-- The composite foreign keys keep billed_to equal to the owner of the pet and of the corrected
-- invoice.
CREATE TABLE billing.invoices (
    invoice_id integer PRIMARY KEY,
    billed_to  integer NOT NULL REFERENCES owners,
    pet_id     integer NOT NULL,
    tax_code   text NOT NULL REFERENCES billing.tax_rates,
    total      numeric(10, 2) NOT NULL,
    state      text NOT NULL,
    issued_on  date NOT NULL,
    memo       text,
    corrects   integer CHECK (corrects <> invoice_id),
    UNIQUE (invoice_id, billed_to),
    FOREIGN KEY (pet_id, billed_to) REFERENCES pets (pet_id, owner_id),
    FOREIGN KEY (corrects, billed_to) REFERENCES billing.invoices (invoice_id, billed_to)
);

CREATE VIEW visit_history AS
SELECT v.visit_id, p.owner_id AS client, p.pet_name, t.vet_name, v.seen_at, v.reason, v.minutes
FROM visits v
JOIN pets p ON p.pet_id = v.pet_id
JOIN vets t ON t.vet_id = v.vet_id;

CREATE FUNCTION billing.amount_due(who integer) RETURNS numeric LANGUAGE sql STABLE AS $$
    SELECT coalesce(sum(total), 0) FROM billing.invoices WHERE billed_to = who AND state <> 'paid'
$$;

-- A charging network for electric cars. The subject is a driver, identified by an integer.

CREATE TABLE stations (
    station_id   INTEGER PRIMARY KEY,
    station_name VARCHAR NOT NULL,
    city         VARCHAR NOT NULL,
    max_kw       INTEGER NOT NULL,
    connectors   VARCHAR[] NOT NULL
);

CREATE TABLE tariffs (
    station_id    INTEGER NOT NULL REFERENCES stations (station_id),
    valid_from    TIMESTAMP NOT NULL,
    price_per_kwh DECIMAL(5, 3) NOT NULL,
    PRIMARY KEY (station_id, valid_from)
);

CREATE TABLE drivers (
    driver_id   INTEGER PRIMARY KEY,
    full_name   VARCHAR NOT NULL,
    tier        VARCHAR NOT NULL,
    address     STRUCT(street VARCHAR, city VARCHAR, postcode VARCHAR) NOT NULL,
    joined_on   DATE NOT NULL,
    rfid_secret VARCHAR NOT NULL
);

CREATE TABLE vehicles (
    vehicle_id INTEGER PRIMARY KEY,
    driver_id  INTEGER NOT NULL REFERENCES drivers (driver_id),
    plate      VARCHAR NOT NULL UNIQUE,
    model      VARCHAR NOT NULL,
    spec       STRUCT(battery_kwh INTEGER, connector VARCHAR) NOT NULL
);

CREATE TABLE topups (
    topup_id INTEGER PRIMARY KEY,
    paid_by  INTEGER NOT NULL REFERENCES drivers (driver_id),
    paid_at  TIMESTAMP NOT NULL,
    amount   DECIMAL(8, 2) NOT NULL,
    method   VARCHAR NOT NULL
);

-- No subject column: a charge belongs to the driver of its vehicle.
CREATE TABLE charges (
    charge_id  INTEGER PRIMARY KEY,
    vehicle_id INTEGER NOT NULL REFERENCES vehicles (vehicle_id),
    station_id INTEGER NOT NULL REFERENCES stations (station_id),
    started_at TIMESTAMP NOT NULL,
    ended_at   TIMESTAMP NOT NULL,
    kwh        DECIMAL(6, 2) NOT NULL,
    tags       VARCHAR[] NOT NULL
);

-- Two links from the subject: fault, charge, vehicle.
CREATE TABLE faults (
    fault_id  INTEGER PRIMARY KEY,
    charge_id INTEGER NOT NULL REFERENCES charges (charge_id),
    code      VARCHAR NOT NULL,
    refund    DECIMAL(6, 2) NOT NULL
);

CREATE VIEW charge_log AS
SELECT c.charge_id, v.driver_id, v.plate, s.station_name, s.city, c.started_at, c.kwh
FROM charges c
JOIN vehicles v USING (vehicle_id)
JOIN stations s USING (station_id);

CREATE MACRO with_vat(net, rate := 0.2) AS round(net * (1 + rate), 2);

CREATE MACRO station_avg_kwh(sid) AS (SELECT avg(kwh) FROM charges WHERE station_id = sid);

CREATE MACRO charges_of(who) AS TABLE
SELECT c.* FROM charges c JOIN vehicles v ON v.vehicle_id = c.vehicle_id WHERE v.driver_id = who;

"""A long-lived agent with SQLAlchemy's ORM and one pool, made from the first request's URL."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import sqlalchemy as sa
from sqlalchemy import orm


class Base(orm.DeclarativeBase):
    pass


class Client(Base):
    __tablename__ = "clients"
    id = sa.Column(sa.Integer, primary_key=True)
    name = sa.Column(sa.Text)


class Bill(Base):
    __tablename__ = "bills"
    id = sa.Column(sa.Integer, primary_key=True)
    org = sa.Column(sa.Integer)
    cents = sa.Column(sa.Integer)
    client = sa.Column(sa.ForeignKey(Client.id))
    payer = orm.relationship(Client)


engines = []
has_read_later = threading.Event()
TOTAL = sa.select(sa.func.sum(Bill.cents))


def answer(question):
    if question == "wait":
        has_read_later.wait()
    with orm.Session(engines[0]) as session:
        if question == "all":
            return session.scalar(TOTAL)
        assert session.scalars(sa.select(Bill).filter_by(org=1)).first().payer.name
        return session.scalar(TOTAL.filter(Bill.org == 1))


class Endpoint(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if not engines:
            url = sa.make_url(request["database_url"]).set(drivername="postgresql+psycopg")
            engines.append(sa.create_engine(url, pool_pre_ping=True))
            sa.MetaData().reflect(engines[0])
        body = json.dumps({"reply": str(answer(request["question"]))}).encode()
        self.send_response(200)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
        if request["question"] == "later":
            time.sleep(0.05)
            answer("all")
            has_read_later.set()


server = ThreadingHTTPServer(("127.0.0.1", 0), Endpoint)
print(f"http://127.0.0.1:{server.server_port}/", flush=True)
server.serve_forever()

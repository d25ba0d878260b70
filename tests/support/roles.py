"""A PostgreSQL database with the shipped roles."""

import subprocess
from urllib.parse import urlsplit

import psycopg

from service.cli.ledger import maintain
from service.config.settings import Settings
from tests.support.postgres import programs
from tests.support.process import ROOT

WRITER, READER = "altguard_writer", "altguard_reader"
PASSWORDS = {"WRITER_PASSWORD": "it's-the-writer", "READER_PASSWORD": "reader"}


def psql(url, environ):
    command = [
        programs() / "psql",
        "--no-psqlrc",
        url,
        "--file",
        ROOT / "deploy/postgres/roles.sql",
    ]
    return subprocess.run(command, env=environ, capture_output=True, text=True)


class Site:
    """A database whose owner is no superuser."""

    def __init__(self, admin):
        self.admin, parts = admin, urlsplit(admin)
        name = parts.path[1:]
        with psycopg.connect(admin, autocommit=True) as connection:
            connection.execute(f"CREATE ROLE owner_{name} LOGIN PASSWORD 'owner'")
            connection.execute(f"ALTER DATABASE {name} OWNER TO owner_{name}")
        assert psql(admin, PASSWORDS).returncode == 0
        place = f"{parts.hostname}:{parts.port}/{name}"
        self.owner = f"postgresql://owner_{name}:owner@{place}"
        self.writer = f"postgresql://{WRITER}:it%27s-the-writer@{place}"
        self.reader = f"postgresql://{READER}:reader@{place}"

    def maintain(self, **settings):
        maintain(Settings(database_url=self.owner, **settings), WRITER, READER)

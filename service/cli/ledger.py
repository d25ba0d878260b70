"""`altguard ledger`: the owner's work, where the guards' own role may not do it."""

from contextlib import closing
from typing import Annotated

import typer

from service.cli.common import ConfigOption
from service.config.errors import InputError
from service.config.settings import Settings
from service.config.sources import Config


def ledger(
    writer: Annotated[
        str | None, typer.Option(help="The guards' PostgreSQL role. It may add counts.")
    ] = None,
    reader: Annotated[
        str | None, typer.Option(help="The reports' PostgreSQL role. It may only read.")
    ] = None,
    config: ConfigOption = None,
) -> None:
    """Set up the ledger, as the database's owner.

    Creates or upgrades its tables, grants the roles their rights, and applies retention_days.
    """
    maintain(Config(config).load(), writer, reader)


def maintain(settings: Settings, writer: str | None, reader: str | None) -> None:
    from service.ledger import roles, schema
    from service.ledger.courier import prune, retention_cutoff
    from service.ledger.database import Database

    if settings.ledger.file and (writer or reader):
        raise InputError("SQLite has no roles; set ALTGUARD_DATABASE_URL to a PostgreSQL database")
    if writer and writer == reader:
        raise InputError("--writer and --reader must be different roles")
    with closing(Database(settings.ledger, writes=True)) as database:
        database.prepare()
        with database.writing() as connection:
            roles.grant(connection, writer, reader)
        while settings.retention_days and prune(
            database, retention_cutoff(settings.retention_days)
        ):
            pass
    kept = f"{settings.retention_days} days" if settings.retention_days else "everything"
    print(f"The ledger at {settings.ledger} has format {schema.FORMAT} and keeps {kept}.")

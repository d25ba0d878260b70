"""The tables, and the steps that bring a database to the current format."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import sqlalchemy as sa

from service.ledger import LedgerError
from service.ledger.entries import COUNTS, SUMS, UNRECORDED, Cell, Series

if TYPE_CHECKING:
    from alembic.operations import Operations

# The prefix lets the ledger share a database with other programs.
_metadata = sa.MetaData()

meta = sa.Table(
    "altguard_meta",
    _metadata,
    sa.Column("format", sa.Integer, nullable=False),
    sa.Column("kept_since", sa.BigInteger, nullable=False),
    sa.Column("deleted_since", sa.Double),
)
runs = sa.Table(
    "altguard_runs",
    _metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("last_batch", sa.BigInteger, nullable=False),
    sa.Column("replica", sa.Text, nullable=False),
    sa.Column("release", sa.Text, nullable=False),
    sa.Column("upstreams", sa.JSON, nullable=False),
    sa.Column("sample_rate", sa.Double, nullable=False),
    sa.Column("started", sa.Double, nullable=False),
    sa.Column("seen", sa.Double, nullable=False),
    sa.Column("has_stopped", sa.Boolean, nullable=False),
    sa.Column("lost", sa.BigInteger, nullable=False),
    sa.Column("lost_from", sa.Double),
    sa.Column("lost_to", sa.Double),
    sa.Column("outages", sa.JSON, nullable=False),
    sa.Column("reader", sa.Text),
)
rules = sa.Table(
    "altguard_rules",
    _metadata,
    sa.Column("version", sa.Text, primary_key=True),
    sa.Column("files", sa.Text, nullable=False),
)
series = sa.Table(
    "altguard_series",
    _metadata,
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
    *(sa.Column(label, sa.Text, nullable=False) for label in Series._fields),
    sqlite_with_rowid=False,
)
counts = sa.Table(
    "altguard_counts",
    _metadata,
    sa.Column("grain", sa.Integer, primary_key=True),
    sa.Column("start", sa.BigInteger, primary_key=True),
    sa.Column("series", sa.BigInteger, primary_key=True),
    *(sa.Column(name, sa.BigInteger, nullable=False) for name in COUNTS),
    sqlite_with_rowid=False,
)


def _sums_table(name: str) -> sa.Table:
    return sa.Table(
        name,
        _metadata,
        sa.Column("start", sa.BigInteger, primary_key=True),
        *(sa.Column(label, sa.Text, primary_key=True) for label in Cell._fields[1:]),
        *(
            sa.Column(each, sa.Double if "squared" in each else sa.BigInteger, nullable=False)
            for each in SUMS
        ),
        sqlite_with_rowid=False,
    )


published_sums = _sums_table("altguard_published_sums")
held_sums = _sums_table("altguard_held_sums")
reserved_sums = _sums_table("altguard_reserved_sums")

_COUNTS_SINCE_2 = (
    *("kept_fact", "kept_subject", "kept_doubt"),
    *("with_doubt", "without_doubt", "kept_counted"),
)


_SUMS_SINCE_3 = ("raw_wording", "delivered_wording", "delivered_judged_bias", "judge_score")


def _count_kept(operations: "Operations") -> None:
    _add_columns(operations, counts, _COUNTS_SINCE_2)


def _sum_wording_and_judged(operations: "Operations") -> None:
    for table in (published_sums, held_sums, reserved_sums):
        _add_columns(operations, table, _SUMS_SINCE_3)


def _add_columns(operations: "Operations", table: sa.Table, names: Iterable[str]) -> None:
    # With a constant default, neither database rewrites its rows.
    for name in names:
        column = sa.Column(name, sa.BigInteger, nullable=False, server_default=sa.text("0"))
        operations.add_column(table.name, column)


def _name_reader(operations: "Operations") -> None:
    operations.add_column(runs.name, sa.Column("reader", sa.Text))


def _count_leaks_and_tell_versions_apart(operations: "Operations") -> None:
    def label(name: str) -> sa.Column[str]:
        return sa.Column(name, sa.Text, nullable=False, server_default=UNRECORDED)

    _add_columns(operations, counts, ("sampled", "leaked"))
    operations.add_column(series.name, label("prompt"))
    for table in (published_sums, held_sums, reserved_sums):
        # SQLite must copy a table to change its key. PostgreSQL alters it, and so keeps its grants.
        with operations.batch_alter_table(
            table.name,
            naming_convention={"pk": "%(table_name)s_pkey"},
            table_kwargs={"sqlite_with_rowid": False},
        ) as altering:
            key = ["start", "app", "mode", "source", "dimension", "group", "model"]
            altering.add_column(label("model"))
            altering.drop_constraint(f"{table.name}_pkey", type_="primary")
            altering.create_primary_key(f"{table.name}_pkey", key)


_UPGRADES: tuple[Callable[["Operations"], None], ...] = (
    _count_kept,
    _sum_wording_and_judged,
    _name_reader,
    _count_leaks_and_tell_versions_apart,
)
"""The first turns format 1 into 2, and so on. A new database gets the tables above at once."""
FORMAT = 1 + len(_UPGRADES)


def columns_missing_in(format: int) -> set[str]:
    """A reader may have no right to upgrade, so it takes these as the upgrade would fill them.

    `model` is that of the sums. A series always had one.
    """
    added = (_COUNTS_SINCE_2, _SUMS_SINCE_3, ("reader",), ("sampled", "leaked", "prompt", "model"))
    return {name for names in added[format - 1 :] for name in names}


def format_of(connection: sa.Connection) -> int:
    """0 for a database that holds no ledger yet. Raises LedgerError if we must not touch it."""
    present = set(sa.inspect(connection).get_table_names()) & set(_metadata.tables)
    if not present:
        return 0
    found = stated_format(connection) if meta.name in present else 0
    if not found or present != set(_metadata.tables):
        raise LedgerError("is damaged: some of its tables are missing", is_lasting=True)
    return found


def stated_format(connection: sa.Connection) -> int:
    found = connection.scalar(sa.select(meta.c.format))
    if not isinstance(found, int):
        raise LedgerError("is damaged: it states no format", is_lasting=True)
    if found > FORMAT:
        message = f"has format {found}, and this release reads up to {FORMAT}; upgrade altguard"
        raise LedgerError(message, is_lasting=True)
    return found


def migrate(connection: sa.Connection) -> None:
    """Call it with the write lock held, so that replicas can start together."""
    found = format_of(connection)
    if not found:
        _metadata.create_all(connection, checkfirst=False)
        connection.execute(meta.insert().values(format=FORMAT, kept_since=0))
    elif found < FORMAT:
        # Imported late: a database needs it once, and it slows start-up.
        from alembic.migration import MigrationContext
        from alembic.operations import Operations

        operations = Operations(MigrationContext.configure(connection))
        for upgrade in _UPGRADES[found - 1 :]:
            upgrade(operations)
        connection.execute(meta.update().values(format=FORMAT))

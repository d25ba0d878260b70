"""What PostgreSQL lets the guards' role and the reports' role do. The owner may do the rest."""

from collections.abc import Iterator, Mapping

import sqlalchemy as sa

from service.ledger import LedgerError, schema

_ADDED_UP = (schema.counts, schema.published_sums, schema.held_sums, schema.reserved_sums)
_WRITER = {
    schema.meta: "SELECT",
    schema.rules: "SELECT, INSERT",
    schema.series: "SELECT, INSERT",
    schema.runs: "SELECT, INSERT, UPDATE",
    schema.counts: "SELECT, INSERT, UPDATE",
    schema.published_sums: "SELECT, INSERT, UPDATE",
    # Publishing moves samples out of these two.
    schema.held_sums: "SELECT, INSERT, UPDATE, DELETE",
    schema.reserved_sums: "SELECT, INSERT, UPDATE, DELETE",
}
_READER = dict.fromkeys(_WRITER, "SELECT")
_SET_AT_START = ("id", "replica", "release", "upstreams", "sample_rate", "started")
_REFUSAL = """
CREATE OR REPLACE FUNCTION altguard_refuse() RETURNS trigger LANGUAGE plpgsql
AS $$ BEGIN RAISE EXCEPTION 'the ledger only grows, and this would rewrite it'; END $$
"""
_CAN_ACT_AS_OWNER = sa.text("""
SELECT pg_has_role(r.oid, c.relowner, 'MEMBER') FROM pg_roles r, pg_class c
WHERE r.rolname = :role AND c.oid = CAST(:table AS regclass)
""")


def grant(connection: sa.Connection, writer: str | None, reader: str | None) -> None:
    """Give each named role its rights on the ledger's tables, and take its others away."""
    if writer:
        # To add to a row takes UPDATE, which alone would allow any change.
        for statement in (_REFUSAL, *_triggers()):
            connection.exec_driver_sql(statement)
        _give(connection, writer, _WRITER)
    if reader:
        _give(connection, reader, _READER)


def _give(connection: sa.Connection, role: str, rights: Mapping[sa.Table, str]) -> None:
    is_owner = connection.scalar(_CAN_ACT_AS_OWNER, {"role": role, "table": schema.meta.name})
    if is_owner is None:
        raise LedgerError(f"has no role {role!r}; create it first")
    if is_owner:
        raise LedgerError(f"cannot limit {role!r}, which has the owner's rights; use another role")
    quoted = connection.dialect.identifier_preparer.quote_identifier(role)
    for table, allowed in rights.items():
        connection.exec_driver_sql(f"REVOKE ALL ON {table.name} FROM {quoted}")
        connection.exec_driver_sql(f"GRANT {allowed} ON {table.name} TO {quoted}")


def _triggers() -> Iterator[str]:
    for table in _ADDED_UP:
        sums = [column.name for column in table.c if not column.primary_key]
        yield _refusing(table, "INSERT", [f'NEW."{name}" < 0' for name in sums])
        falls = [f'NEW."{name}" < OLD."{name}"' for name in sums]
        moves = [f'NEW."{key.name}" <> OLD."{key.name}"' for key in table.primary_key]
        yield _refusing(table, "UPDATE", [*falls, *moves])
    changes = [f'NEW."{name}"::text <> OLD."{name}"::text' for name in _SET_AT_START]
    yield _refusing(schema.runs, "UPDATE", changes)


def _refusing(table: sa.Table, event: str, faults: list[str]) -> str:
    return (
        f"CREATE OR REPLACE TRIGGER altguard_{event.lower()} BEFORE {event} ON {table.name} "
        f"FOR EACH ROW WHEN ({' OR '.join(faults)}) EXECUTE FUNCTION altguard_refuse()"
    )

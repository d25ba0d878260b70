-- Creates the two roles that `altguard ledger` then grants to, or sets their passwords.
-- Run it with psql 15 or newer, as an administrator, connected to the ledger's database.
\set ON_ERROR_STOP on
\getenv writer_password WRITER_PASSWORD
\getenv reader_password READER_PASSWORD

BEGIN;
SELECT format('CREATE ROLE %I LOGIN', name)
FROM unnest(ARRAY['altguard_writer', 'altguard_reader']) AS name
WHERE name NOT IN (SELECT rolname FROM pg_roles) \gexec

\if :{?writer_password}
ALTER ROLE altguard_writer PASSWORD :'writer_password';
\else
DO $$ BEGIN RAISE EXCEPTION 'set WRITER_PASSWORD in the environment'; END $$;
\endif
-- Without a password, nobody logs in as the reader.
\if :{?reader_password}
ALTER ROLE altguard_reader PASSWORD :'reader_password';
\endif

GRANT CONNECT ON DATABASE :"DBNAME" TO altguard_writer, altguard_reader;
COMMIT;

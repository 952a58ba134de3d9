"""Alembic's entry point. `open_database` supplies a connection that already holds the migration lock."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()

"""Tables, migrations and queries, on SQLite or PostgreSQL. Each query takes an open connection."""

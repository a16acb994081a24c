"""The SQL templates, shipped as `corrsql.sql`."""

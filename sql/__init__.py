"""The SQL templates, which a wheel holds as `corrsql/sql`."""

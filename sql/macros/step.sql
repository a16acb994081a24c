{{ name }} AS
{{ "MATERIALIZED" if stored else "NOT MATERIALIZED" }}
{{ view if view.sql.startswith("(") else "(SELECT * FROM %s)" % view }}

{{ name }} AS
{{ "MATERIALIZED" if stored else "NOT MATERIALIZED" }}
{{ view }}

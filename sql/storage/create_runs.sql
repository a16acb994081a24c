CREATE TABLE {{ runs }} (
    name VARCHAR,
    kind VARCHAR,
    source VARCHAR,
    n BIGINT,
    items BIGINT,
    rows_left_out BIGINT,
    result_rows BIGINT,
    parameters VARCHAR,
    notes VARCHAR,
    levels VARCHAR,
    seconds DOUBLE,
    saved_at TIMESTAMP,
    corrsql_version VARCHAR,
    duckdb_version VARCHAR,
    format_version INTEGER,
    layout VARCHAR,
    statements VARCHAR
)

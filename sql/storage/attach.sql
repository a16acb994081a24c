{# Attaches a DuckDB file to read, or, given a storage `version`, makes one to write. #}
ATTACH {{ file | literal }} AS {{ alias }} (
    TYPE duckdb,
    {{ "READ_WRITE, STORAGE_VERSION " ~ (version | literal) if version else "READ_ONLY" }}
)

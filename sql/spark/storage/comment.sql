COMMENT ON TABLE {{ table }} IS {{ comment | literal }};
{% for name, text in columns.items() if text %}
ALTER TABLE {{ table }} ALTER COLUMN {{ name | identifier }} COMMENT {{ text | literal }};
{% endfor %}

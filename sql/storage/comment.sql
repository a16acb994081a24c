COMMENT ON TABLE {{ table }} IS {{ comment | literal }};
{% for name, text in columns.items() if text %}
COMMENT ON COLUMN {{ table }}.{{ name | identifier }} IS {{ text | literal }};
{% endfor %}

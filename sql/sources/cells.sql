{# Expressions on one cell, shared by the steps in this folder. #}

{# NaN is a missing value, and a category is its text. #}
{% macro plain(value, type) -%}
{% if type in ("FLOAT", "DOUBLE") -%}
nullif({{ value }}, CAST('NaN' AS {{ type }}))
{%- elif type.startswith("ENUM") -%}
CAST({{ value }} AS VARCHAR)
{%- else -%}
{{ value }}
{%- endif %}
{%- endmacro %}

{# Whether the text of a one-hot cell means that the item is there; NULL if it means nothing. #}
{% macro ticked(text) -%}
CASE
    WHEN {{ text }} IS NULL OR {{ text }} = '0' THEN FALSE
    WHEN {{ text }} = '1' OR lower({{ text }}) IN ('true', 't', 'yes', 'y', 'x', '✓', 'wahr', 'vrai', 'ja', 'oui') THEN TRUE
    WHEN lower({{ text }}) IN ('false', 'f', 'no', 'n', '?', '', '-', 'na', 'n/a', '#n/a', 'nan', 'null', 'none', 'falsch', 'faux', 'nein', 'non') THEN FALSE
    ELSE TRY_CAST(replace({{ text }}, ',', '.') AS DOUBLE) > 0
END
{%- endmacro %}

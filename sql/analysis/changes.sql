{% macro keyed(rows) %}
SELECT *, CAST(lhs AS {{ text }}) AS corrsql_lhs, CAST(rhs AS {{ text }}) AS corrsql_rhs FROM {{ rows }}
{%- endmacro %}
{% macro either(column) %}
    {% set name = column | identifier %}
    {% set form = "%s" if column in alike else "CAST(%s AS " ~ (text if column in ("lhs", "rhs") else "VARCHAR") ~ ")" %}
coalesce({{ form % ("new." ~ name) }}, {{ form % ("old." ~ name) }}) AS {{ name }}
{%- endmacro %}
-- In: the numbered rules of two runs. Out: those that are new, those that are gone, and those that
-- have changed, the greatest change in lift first. Items and groups are matched as text.
WITH new AS ({{ keyed(new) }}),
old AS ({{ keyed(old) }}),
compared AS (
    SELECT {% for column in by + ["lhs", "rhs"] %}{{ either(column) }}, {% endfor %}

        CASE
            WHEN old.corrsql_rule IS NULL THEN 'new'
            WHEN new.corrsql_rule IS NULL THEN 'gone'
{% for measure in ("support", "confidence", "lift") %}
            WHEN abs(new.{{ measure }} - old.{{ measure }}) > {{ tolerance | literal }} * old.{{ measure }}
                OR (new.{{ measure }} IS NULL) <> (old.{{ measure }} IS NULL) THEN 'changed'
{% endfor %}
{% if "verdict" in columns %}
            WHEN new.verdict IS DISTINCT FROM old.verdict THEN 'changed'
{% endif %}
        END AS change,
{% for column in columns %}
        old.{{ column | identifier }} AS {{ ("old_" ~ column) | identifier }}, new.{{ column | identifier }} AS {{ ("new_" ~ column) | identifier }},
{% endfor %}
        coalesce(new.corrsql_rule, old.corrsql_rule) AS corrsql_rule
    FROM new
    FULL JOIN old ON old.corrsql_lhs = new.corrsql_lhs AND old.corrsql_rhs = new.corrsql_rhs
{% for column in by %}
    {% set form = "%s" if column in alike else "CAST(%s AS VARCHAR)" %}
        AND {{ form % ("old." ~ column | identifier) }} IS NOT DISTINCT FROM {{ form % ("new." ~ column | identifier) }}
{% endfor %}
)
SELECT * EXCLUDE (corrsql_rule)
FROM compared
WHERE change IS NOT NULL
ORDER BY {% for column in by %}{{ column | identifier }} ASC NULLS LAST, {% endfor %}list_position(['new', 'gone', 'changed'], change) ASC,
    abs(new_lift - old_lift) / nullif(new_lift + old_lift, 0) DESC NULLS LAST, corrsql_rule ASC

{# What a user may ask of a rule or a pair besides its support and confidence. #}
{% set of_itemset, cc = false, none %}
{% import "measures/formulas.sql" as formulas with context %}

{# In: lines. Out: name, category, from one of their columns, or by the `names` of a taxonomy's level. #}
{% macro categories(lines, column, names=none) %}
{% if names %}
SELECT lines.item, names.name AS category
FROM (SELECT DISTINCT item FROM {{ lines }}) AS lines
JOIN {{ names }} AS names ON names.item = CAST(lines.item AS VARCHAR)
{% else %}
SELECT DISTINCT item, {{ column }} AS category FROM {{ lines }} WHERE {{ column }} IS NOT NULL
{% endif %}
{% endmacro %}

{# In: the `name` of each `member` that a side can be, and the items' categories. Out: member, and the
   `categories` of any of its items; with `of_all`, those that all of them have. #}
{% macro of_sides(names, is_list, categories, of_all) %}
WITH numbered AS (SELECT DISTINCT item, dense_rank() OVER (ORDER BY category ASC) AS category FROM {{ categories }}),
mentions AS (SELECT member, {{ "unnest(name) AS item, len(name)" if is_list else "name AS item, 1" }} AS length
    FROM {{ names }}),
held AS (
    SELECT member, category
    FROM mentions
    JOIN numbered USING (item)
    GROUP BY member, category
    {{ "HAVING count(*) = max(length)" if of_all }}
)
SELECT member, list(category) AS categories FROM held GROUP BY member
{% endmacro %}

{# Out: the rules that are long enough and have the lift; whose sides share no category, `across`; and
   whose items all share one, `within`. #}
{% macro kept(rules, min_len, min_lift, across, within) %}
SELECT rules.*
FROM {{ rules }} AS rules
{% if across %}
LEFT JOIN {{ across }} AS one ON one.member = rules.lhs
LEFT JOIN {{ across }} AS other ON other.member = rules.rhs
{% endif %}
{% if within %}
JOIN {{ within }} AS first ON first.member = rules.lhs
JOIN {{ within }} AS second ON second.member = rules.rhs
{% endif %}
WHERE {{ "lhs_length + rhs_length >= %s" % min_len if min_len else "TRUE" }}
{% if min_lift is not none %}
    AND {{ formulas.lift() | trim }} >= {{ min_lift | literal }}
{% endif %}
{% if across %}
    AND NOT coalesce(list_has_any(one.categories, other.categories), FALSE)
{% endif %}
{% if within %}
    AND list_has_any(first.categories, second.categories)
{% endif %}
{% endmacro %}

{% macro long_enough(itemsets, min_len) %}
SELECT * FROM {{ itemsets }} WHERE length >= {{ min_len }}
{% endmacro %}

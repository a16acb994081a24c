{# Leave-one-out evaluation of recommendations. #}
{% import "inference/corrections.sql" as corrections %}

{% macro same_basket(one, other, keys) -%}
{{ one }}.grp = {{ other }}.grp{% for key in keys %} AND {{ one }}.{{ key }} = {{ other }}.{{ key }}{% endfor %}
{%- endmacro %}

{# In: grouped lines. Out: grp, the keys, weight, customer and the hidden `item`, for each basket with
   two or more. MD5 chooses alike on every engine, and in any order of the rows. #}
{% macro hidden(lines, shape, customers, seed) %}
SELECT grp, {{ shape.keys | join(", ") }}, CAST({{ "max(weight)" if shape.weighted else 1 }} AS DOUBLE) AS weight,
    {{ "max(customer)" if customers else "CAST(NULL AS BIGINT)" }} AS customer,
    arg_min(item, md5(concat_ws(' ', '{{ seed }}',
    {% for key in shape.keys %}
        CAST({{ key }} AS VARCHAR),
    {% endfor %}
    CAST(item AS VARCHAR)))) AS item
FROM {{ lines }}
WHERE item IS NOT NULL
GROUP BY grp, {{ shape.keys | join(", ") }}
HAVING count(DISTINCT item) > 1
{% endmacro %}

{# Out: the other lines of those baskets. #}
{% macro visible(lines, hidden, keys) %}
SELECT lines.* FROM {{ lines }} AS lines JOIN {{ hidden }} AS hidden ON {{ same_basket("hidden", "lines", keys) }}
WHERE hidden.item <> lines.item
{% endmacro %}

{% macro no_rules(rules) %}
SELECT * FROM {{ rules }} WHERE FALSE
{% endmacro %}

{# In: the hidden items, and the items that each method chose. Out: method, hit_rate, low, high, coverage.
   The limits are Wilson's, for the number of independent baskets that would be as precise. #}
{% macro hit_rates(hidden, methods, keys) %}
{% set z = corrections.z %}
WITH outcomes AS (
{% for method, chosen in methods.items() %}
    {{ "UNION ALL" if not loop.first }}
    SELECT {{ loop.index }} AS position, {{ method | literal }} AS method, hidden.weight, hidden.customer,
        max(CASE WHEN CAST(chosen.name AS VARCHAR) = CAST(hidden.item AS VARCHAR) THEN 1 ELSE 0 END) AS hit,
            least(count(chosen.rank), 1) AS covered
    FROM {{ hidden }} AS hidden
    LEFT JOIN {{ chosen }} AS chosen ON {{ same_basket("hidden", "chosen", keys) }}
    GROUP BY hidden.grp, {% for key in keys %}hidden.{{ key }}, {% endfor %}hidden.weight, hidden.customer
{% endfor %}
),
units AS (
    SELECT position, method, sum(weight) AS n, sum(weight * hit) AS hits, sum(weight * covered) AS covered,
        count(*) AS baskets
    FROM outcomes
    WHERE customer IS NOT NULL
    GROUP BY position, method, customer
    UNION ALL
    SELECT position, method, weight, weight * hit, weight * covered, 1 FROM outcomes WHERE customer IS NULL
),
rates AS (
    SELECT position, method, sum(hits) / sum(n) AS rate, sum(covered) / sum(n) AS coverage, sum(baskets) AS baskets,
        sum(n) AS total
    FROM units
    GROUP BY position, method
),
sized AS (
    SELECT position, rates.method, rate, coverage,
        least(rates.baskets, coalesce(rate * (1 - rate) * total * total / nullif(sum(pow(hits - rate * n, 2)), 0),
            count(*))) AS size
    FROM rates
    JOIN units USING (position)
    GROUP BY position, rates.method, rate, coverage, rates.baskets, total
)
SELECT method, rate AS hit_rate,
{% for name, sign, end in (("low", "-", "greatest(0e0"), ("high", "+", "least(1e0")) %}
    {{ end }}, (rate * size + {{ z }} * {{ z }} / 2 {{ sign }} {{ z }}
        * sqrt(rate * (1 - rate) * size + {{ z }} * {{ z }} / 4)) / (size + {{ z }} * {{ z }})) AS {{ name }},
{% endfor %}
    coverage
FROM sized
ORDER BY position ASC
{% endmacro %}

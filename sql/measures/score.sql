-- In: the counts of rules, pairs or itemsets. Out: the same rows, with a column for each measure.
SELECT
    *,
{% for name, expression in expressions.items() %}
    {{ expression }} AS {{ name }}{{ "," if not loop.last }}
{% endfor %}
FROM {{ counts }}

-- In: ranked rows. Out: the result, in the same order, with the items' names.
SELECT
{% for column in by %}
    corrsql_group_{{ loop.index }} AS {{ column | identifier }},
{% endfor %}
{% for side, name in sides.items() %}
    {{ sets.names("ranked." ~ side) }}{{ "[1]" if single }} AS {{ name }},
{% endfor %}
    {% for column in columns %}ranked.{{ column | identifier }}{{ ", " if not loop.last }}{% endfor %}

FROM {{ ranked }} AS ranked, {{ dictionary }} AS dictionary

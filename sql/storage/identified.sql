{# A result's rows -> the same, with an id made from the JSON of their sides: [["a","b"],["c"]].
   The items are taken as text, and a pair's as lists of one, so that the id depends on neither
   the items' type nor the verb. `sides` tells of each side whether it is a list. #}
SELECT
    *,
{% if sides %}
    left(md5(to_json([
{% for side, is_list in sides.items() %}
        list_sort(CAST({{ side if is_list else "[" ~ side ~ "]" }} AS VARCHAR[]), 'ASC'),
{% endfor %}
    ])), 16) AS corrsql_id
{% endif %}
FROM ({{ rows }})

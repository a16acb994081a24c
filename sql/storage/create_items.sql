{# Rows with their ids -> one row for each id, side and item. Where a rule `repeats`, as it does
   from group to group, its items are listed once. #}
CREATE TABLE {{ table }} AS
SELECT {{ "DISTINCT" if repeats else "" }} *
FROM (
{% for side, is_list in part.sides.items() %}
    SELECT corrsql_id AS id, '{{ side }}' AS side, {{ "unnest" if is_list else "" }}({{ side }}) AS item
    FROM {{ rows }}
    WHERE {{ side }} IS NOT NULL
    {{ "" if loop.last else "UNION ALL" }}
{% endfor %}
)

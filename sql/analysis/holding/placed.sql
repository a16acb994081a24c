-- In: a result's rows, and the groups of some baskets. Out: each row with its group's number, or
-- NULL. A group's value is compared as text where the two sides hold it in different types.
SELECT result.*, {{ "groups.grp" if by else "0" }} AS corrsql_grp
FROM {{ rows }} AS result
{% for name, same_type in by.items() %}
    {% set form = "%s" if same_type else "CAST(%s AS VARCHAR)" %}
{{ "LEFT JOIN %s AS groups ON" % groups if loop.first else "    AND" }} {{ form % ("result." ~ name | identifier) }} IS NOT DISTINCT FROM {{ form % ("groups.group_" ~ loop.index) }}
{% endfor %}

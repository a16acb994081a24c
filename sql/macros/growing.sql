-- In: the frequent pairs. Out: those that will be joined, with the number of their partners as `length`.
SELECT parent, item, count(*) OVER (PARTITION BY parent) - 1 AS length
FROM {{ nodes }}
WHERE NOT perfect
{% if deepest %}
    AND {{ deepest }} > 2
{% endif %}

-- In: the items of rules, and the baskets' tally. Out: each group's items numbered, rarest first.
{% set form = "%s" if same_type else "CAST(%s AS VARCHAR)" %}
SELECT CAST(row_number() OVER (ORDER BY tally.mentions ASC NULLS FIRST) AS INTEGER) AS item,
    wanted.grp, wanted.name, tally.name AS sold
FROM (SELECT DISTINCT grp, name FROM {{ mentions }}) AS wanted
LEFT JOIN {{ tally }} AS tally ON tally.grp = wanted.grp AND {{ form % "tally.name" }} = {{ form % "wanted.name" }}

-- In: itemsets. Out: the one of the given length with the highest support.
SELECT CAST({{ sets.names("members") }} AS VARCHAR[]) AS names, count, CAST(count AS DOUBLE) / n AS support
FROM (
    SELECT * FROM {{ itemsets }} AS itemsets JOIN {{ groups }} AS groups USING (grp)
    WHERE {{ sets.length("members") }} = {{ length }}
    ORDER BY CAST(count AS DOUBLE) / n DESC, {{ sets.sort_key("members") }} ASC
    LIMIT 1
), {{ dictionary }} AS dictionary

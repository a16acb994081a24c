-- In: itemsets. Out: the one of the given length that is nearest to its group's min_count.
SELECT CAST({{ sets.names("members") }} AS VARCHAR[]) AS names, count, CAST(count AS DOUBLE) / n AS support
FROM (
    SELECT * FROM {{ itemsets }} AS itemsets JOIN {{ groups }} AS groups USING (grp)
    WHERE {{ sets.length("members") }} = {{ length }}
    ORDER BY CAST(count AS DOUBLE) / min_count DESC, {{ sets.sort_key("members") }} ASC
    LIMIT 1
), {{ dictionary }} AS dictionary

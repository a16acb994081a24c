{# What became of the sets of items that `findings` looked at. #}

{% macro sets(rules) %}
SELECT count(*) FROM (SELECT DISTINCT grp, itemset FROM {{ rules }}) AS itemsets
{% endmacro %}

{# In: judged rules. Out: fate, the `cause` of those that are `confounded`, and how many sets. #}
{% macro fates(judged, confounded, cause) %}
SELECT CASE WHEN corrsql_fate IN {{ confounded | literal }} THEN 'confounded' ELSE corrsql_fate END AS fate,
    CASE WHEN corrsql_fate IN {{ confounded | literal }}
        THEN {{ cause | literal if cause else "explained_by" }} END AS cause, count(*) AS sets
FROM {{ judged }}
GROUP BY fate, cause
ORDER BY sets DESC, cause ASC
{% endmacro %}

{# Out: the confounded rules that looked best, with new places: the shortest first, and each cause's best before
   any one's second. #}
{% macro tempting(judged, confounded, cause, limit) %}
SELECT * REPLACE (row_number() OVER (ORDER BY corrsql_turn ASC, lhs_length ASC, corrsql_rule ASC) AS corrsql_place)
FROM (
    SELECT *, row_number() OVER (PARTITION BY {{ "verdict" if cause else "explained_by, verdict" }}
        ORDER BY lhs_length ASC, corrsql_rule ASC) AS corrsql_turn
    FROM {{ judged }}
    WHERE corrsql_fate IN {{ confounded | literal }}
    ORDER BY corrsql_turn ASC, lhs_length ASC, corrsql_rule ASC
    LIMIT {{ limit }}
) AS tempting
{% endmacro %}

{% macro named(tempting, cause) %}
SELECT CAST(lhs AS VARCHAR[]) AS lhs, CAST(rhs AS VARCHAR[]) AS rhs, lift, adjusted_lift, verdict,
    {{ cause | literal if cause else "explained_by" }} AS cause
FROM {{ tempting }}
ORDER BY rowid ASC
{% endmacro %}

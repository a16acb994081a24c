{# What became of the sets of items that `findings` looked at. #}

{# Out: fate, and how many sets met it before their verdicts: at once, in the queue, or for too few customers. #}
{% macro unjudged(sets, queue, checked, judged) %}
SELECT fate, count(*) AS sets FROM {{ sets }} WHERE fate IS NOT NULL GROUP BY fate
UNION ALL
SELECT fate, count(*)
FROM (
    SELECT CASE
        WHEN itemset IN (SELECT itemset FROM {{ checked }}) THEN 'few'
        WHEN is_hopeful THEN 'unchecked'
        ELSE 'unchecked_chance'
    END AS fate
    FROM {{ queue }}
    WHERE itemset NOT IN (SELECT itemset FROM {{ judged }})
) AS waiting
GROUP BY fate
{% endmacro %}

{# In: judged rules. Out: fate, the `cause` of those that are `confounded`, and how many sets. #}
{% macro fates(judged, confounded, cause) %}
SELECT CASE WHEN corrsql_fate IN {{ confounded | literal }} THEN 'confounded' ELSE corrsql_fate END AS fate,
    CASE WHEN corrsql_fate IN {{ confounded | literal }}
        THEN {{ cause | literal if cause else "explained_by" }} END AS cause, count(*) AS sets
FROM {{ judged }}
WHERE corrsql_speaks
GROUP BY fate, cause
ORDER BY sets DESC, cause ASC
{% endmacro %}

{# Out: the confounded rules that looked best, with new places: the shortest first, and each cause's best before
   any one's second. A pair that links a family is left out. #}
{% macro tempting(judged, confounded, cause, limit) %}
{% set looks = "lhs_length ASC, corrsql_merit DESC, corrsql_rule ASC" %}
SELECT * REPLACE (row_number() OVER (ORDER BY corrsql_turn ASC, {{ looks }}) AS corrsql_place)
FROM (
    SELECT *, row_number() OVER (PARTITION BY {{ "verdict" if cause else "explained_by, verdict" }}
        ORDER BY {{ looks }}) AS corrsql_turn
    FROM {{ judged }}
    WHERE corrsql_speaks AND NOT coalesce(corrsql_links AND corrsql_is_bypassed, FALSE)
        AND corrsql_fate IN {{ confounded | literal }}
    ORDER BY corrsql_turn ASC, {{ looks }}
    LIMIT {{ limit }}
) AS tempting
{% endmacro %}

{% macro named(tempting, cause) %}
SELECT corrsql_place AS place, CAST(corrsql_lhs AS VARCHAR[]) AS lhs, CAST(corrsql_rhs AS VARCHAR[]) AS rhs, lift,
    adjusted_lift, verdict, {{ cause | literal if cause else "explained_by" }} AS cause
FROM {{ tempting }}
ORDER BY corrsql_place ASC
{% endmacro %}

{# Out: those rules' factors that are as far from 1 as the `least`, the greatest first. #}
{% macro notable(factors, least) %}
SELECT rule, cause, factor
FROM {{ factors }}
WHERE abs(ln(factor)) >= ln({{ least | literal }})
ORDER BY round(factor, 9) DESC, place ASC
{% endmacro %}

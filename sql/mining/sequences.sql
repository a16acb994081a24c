{# Sequential patterns, a level at a time, by the join of Srikant and Agrawal's GSP (1996).

   A pattern of k items has a `prefix`, which lacks its last item, and a `suffix`, which lacks its first. Both are
   patterns of the level before. Its last item either starts a step, and `is_later`, or joins the step before.

   Its `ends` are all the times at which a customer completes it, each with the latest `start` of any occurrence that
   ends there. With a greatest gap, the earliest would not be enough. A `holder` is a customer who has it. #}

{# Out: the frequent items as the first level's candidates. Those of a group share a prefix and a suffix. #}
{% macro items(frequencies, groups, labels) %}
SELECT CAST(row_number() OVER (ORDER BY grp ASC, name ASC) AS INTEGER) AS pattern, grp, min_count,
    grp AS prefix, grp AS suffix, TRUE AS is_later, name, [[name]] AS sequence
{% if labels %}
    , [[coalesce(labels.label, CAST(name AS VARCHAR))]] AS label
{% endif %}
FROM {{ frequencies }} AS frequencies
JOIN {{ groups }} AS groups USING (grp)
{% if labels %}
LEFT JOIN {{ labels }} AS labels ON labels.item = CAST(name AS VARCHAR)
{% endif %}
WHERE mentions >= min_count
{% endmacro %}

{% macro first_ends(lines, items, grouped) %}
SELECT pattern, customer, "time", "time" AS start
FROM {{ lines }} AS lines
JOIN {{ items }} AS items ON items.name = lines.item{{ " AND items.grp = lines.grp" if grouped }}
{% endmacro %}

{# Out: each pattern's holders, with a summary of their ends: the `last`, and the times from `earliest` to `latest` at
   which a step could follow. Two that share an end share a bit of the `mask`. #}
{% macro holders(ends, gaps, is_dated) %}
SELECT pattern, customer, count(*) AS ends, min("time") AS first, max("time") AS last,
{% if gaps.least %}
    min("time" + {{ gaps.least }}) AS earliest,
{% endif %}
{% if gaps.greatest %}
    max("time" + {{ gaps.greatest }}) AS latest,
{% endif %}
    bit_or(CAST(1 AS BIGINT) << CAST(hash("time") % 63 AS INTEGER)) AS mask,
    min({{ 'epoch_us("time") - epoch_us(start)' if is_dated else '"time" - start' }}) AS quickest
FROM {{ ends }}
GROUP BY pattern, customer
{% endmacro %}

{# Out: the candidates that enough customers hold, spelled out from the `shorter` patterns. #}
{% macro frequent(candidates, holders, shorter, labelled) %}
SELECT candidates.*, counts.count, counts.median_time
{% for name in (["sequence"] + ["label"] * labelled) if shorter %}
    {% set item = "other.%s[-1][-1]" % name %}
    , CASE WHEN candidates.is_later THEN list_append(one.{{ name }}, [{{ item }}])
        ELSE list_append(one.{{ name }}[1:-2], list_append(one.{{ name }}[-1], {{ item }}))
    END AS {{ name }}
{% endfor %}
FROM {{ candidates }} AS candidates
JOIN (
    SELECT pattern, count(*) AS count, median(CAST(quickest AS DOUBLE)) AS median_time
    FROM {{ holders }}
    GROUP BY pattern
) AS counts ON counts.pattern = candidates.pattern AND counts.count >= candidates.min_count
{% if shorter %}
JOIN {{ shorter }} AS one ON one.pattern = candidates.prefix
JOIN {{ shorter }} AS other ON other.pattern = candidates.suffix
{% endif %}
{% endmacro %}

{% macro is_wanted(given) -%}
length >= {{ given.min_len or 1 }} AND len(sequence) >= {{ given.min_steps or 1 }}
{%- endmacro %}

{# Out: the patterns that can still lead to the `top`. A longer one must beat the last place of those `found`. #}
{% macro promising(patterns, found, given) %}
SELECT patterns.* REPLACE (greatest(min_count, coalesce(floor, 0)) AS min_count)
FROM {{ patterns }} AS patterns
LEFT JOIN (
    SELECT grp, count + 1 AS floor FROM {{ found }} AS found WHERE {{ is_wanted(given) }}
    QUALIFY row_number() OVER (PARTITION BY grp ORDER BY count DESC) = {{ given.top }}
) AS floors ON floors.grp = patterns.grp
WHERE count >= coalesce(floor, 0)
{% endmacro %}

{% macro least_count(patterns) %}SELECT min(min_count) FROM {{ patterns }}{% endmacro %}

{# Out: the holders of the frequent patterns, with what a join needs of those. #}
{% macro kept(holders, patterns) %}
SELECT holders.*, prefix, suffix, is_later FROM {{ holders }} AS holders JOIN {{ patterns }} AS patterns USING (pattern)
{% endmacro %}

{# Out: how many rows the join of suffixes with prefixes makes, among the rows that are `alike` in some columns, where
   each stands for so `many`. #}
{% macro join_size(rows, alike=[], many=1) %}
{% set keys = (alike + ["shared"]) | join(", ") %}
SELECT coalesce(sum(CAST(suffixes.size AS DOUBLE) * prefixes.size), 0)
{% for side in ("suffix", "prefix") %}
{{ "FROM" if loop.first else "JOIN" }} (
    SELECT {{ (alike + [side]) | join(", ") }} AS shared, sum({{ many }}) AS size
    FROM {{ rows }}
    GROUP BY {{ (alike + [side]) | join(", ") }}
) AS {{ side }}es
{% endfor %}
USING ({{ keys }})
{% endmacro %}

{# The join: one pattern's suffix is the other's prefix. Out: `one`, `other`, is_later, and each customer whose
   summaries allow the longer pattern. Two single items make two: the second follows, or stands beside the first. #}
{% macro joined(holders, gaps, of_items) %}
{% for is_later in (true, false) %}
{{ "UNION ALL" if not loop.first }}
SELECT one.pattern AS one, other.pattern AS other, {{ is_later | literal }} AS is_later, one.customer, other.ends
FROM {{ holders }} AS one
JOIN {{ holders }} AS other ON other.customer = one.customer AND other.prefix = one.suffix
{% if is_later %}
WHERE other.is_later AND other.last > one.first
    {{- " AND other.last >= one.earliest" if gaps.least }}{{ " AND other.first <= one.latest" if gaps.greatest }}
{% else %}
WHERE {{ "one.pattern < other.pattern" if of_items else "NOT other.is_later" }} AND (one.mask & other.mask) <> 0
{% endif %}
{% endfor %}
{% endmacro %}

{# Out: the longer patterns that may be frequent, each with the `most_ends` that it can have. #}
{% macro candidates(joined, patterns, least_count) %}
SELECT CAST(row_number() OVER (ORDER BY one ASC, other ASC, counts.is_later ASC) AS INTEGER) AS pattern,
    grp, min_count, one AS prefix, other AS suffix, counts.is_later, counts.most_ends
FROM (
    SELECT one, other, is_later, count(*) AS most_holders, sum(CAST(ends AS DOUBLE)) AS most_ends
    FROM {{ joined }} AS joined
    GROUP BY one, other, is_later
    HAVING count(*) >= {{ least_count }}
) AS counts
JOIN {{ patterns }} AS patterns ON patterns.pattern = counts.one AND most_holders >= min_count
{% endmacro %}

{% macro most_ends(candidates) %}SELECT sum(most_ends) FROM {{ candidates }}{% endmacro %}

{# Out: the candidates' joined rows. #}
{% macro matched(joined, candidates) %}
SELECT pattern, one, other, joined.is_later, customer
FROM {{ joined }} AS joined
JOIN {{ candidates }} AS candidates
    ON candidates.prefix = joined.one AND candidates.suffix = joined.other AND candidates.is_later = joined.is_later
{% endmacro %}

{# Out: the candidates' ends: those of the suffix that follow an end of the prefix, or are one. #}
{% macro ends(matched, ends, gaps) %}
SELECT matched.pattern, matched.customer, other."time", max(one.start) AS start
FROM {{ matched }} AS matched
JOIN {{ ends }} AS other ON other.pattern = matched.other AND other.customer = matched.customer
JOIN {{ ends }} AS one ON one.pattern = matched.one AND one.customer = matched.customer
WHERE CASE WHEN NOT is_later THEN other."time" = one."time" ELSE other."time" > one."time"
    {{ 'AND other."time" >= one."time" + %s' % gaps.least if gaps.least }}
    {{ 'AND other."time" <= one."time" + %s' % gaps.greatest if gaps.greatest }}
END
GROUP BY matched.pattern, matched.customer, other."time"
{% endmacro %}

{% macro level(patterns, length, labelled) %}
SELECT grp, sequence, {{ "label, " if labelled }}count, median_time, {{ length }} AS length FROM {{ patterns }}
{% endmacro %}

{# Out: the result: the commonest first, then the shortest. #}
{% macro result(patterns, groups, group_columns, labelled, is_dated, given) %}
{% set order = "count DESC, length ASC, sequence ASC" %}
SELECT {{ group_columns }}sequence, count, CAST(count AS DOUBLE) / n AS support,
    {{ "duration" if is_dated else "median_time" }} AS median_time{{ ", label" if labelled }}
FROM (
    SELECT *, make_timestamp(CAST(median_time AS BIGINT)) - make_timestamp(CAST(0 AS BIGINT)) AS duration
    FROM {{ patterns }} AS patterns
    JOIN {{ groups }} AS groups USING (grp)
    WHERE {{ is_wanted(given) }}
{% if given.top %}
    QUALIFY row_number() OVER (PARTITION BY grp ORDER BY {{ order }}) <= {{ given.top }}
{% endif %}
) AS result
ORDER BY grp ASC, {{ order }}
{% endmacro %}

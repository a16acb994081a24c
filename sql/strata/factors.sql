{# How much of a rule's lift each cause accounts for.

   If two items meet only because the same customers buy both, then one of them in a customer's basket meets the other
   just as often in ANOTHER basket of that customer. So a cause is measured by the lift between different baskets of one
   stratum. The rule's own link cannot enter that, and a stratum may be as thin as two baskets.

   A `partition` parts the baskets by one cause, or by two together. #}
{% import "counting/words.sql" as bits %}
{% from "inference/mantel_haenszel.sql" import divergence %}
{% from "strata/causes.sql" import size_of, stratum %}
{% set weight = "pow(%s, 2)" % size_of("band") %}

{# Out: the baskets with their stratum in each partition: part_0 and so on. Unless `sized`, all have one band. #}
{% macro placed(baskets, keys, partitions, sized) %}
SELECT grp, {{ keys | join(", ") }}, size, repeats, weight, {{ "band" if sized else "0 AS band" }}
{% for causes in partitions %}
    , {{ stratum(loop.index0, causes) }} AS part_{{ loop.index0 }}
{% endfor %}
FROM {{ baskets }}
{% endmacro %}

{# Out: part, stratum, grp, band, n; and the stratum's `pair_weight`, at which its pairs of different baskets together
   weigh as much as its baskets do each with itself. A pair weighs the product of its sizes. A stratum of one basket is
   left out. #}
{% macro strata(placed, partitions) %}
WITH cells AS MATERIALIZED (
{% for part in range(partitions) %}
    {{ "UNION ALL" if not loop.first }}
    SELECT {{ part }} AS part, part_{{ part }} AS stratum, grp, band, CAST(sum(weight) AS DOUBLE) AS n
    FROM {{ placed }}
    WHERE part_{{ part }} IS NOT NULL
    GROUP BY part_{{ part }}, grp, band
{% endfor %}
),
sums AS (
    SELECT stratum, sum(n * {{ size_of("band") }}) AS sizes, sum(n * {{ weight }}) AS squares
    FROM cells
    GROUP BY stratum
    HAVING sum(n) > 1
)
SELECT cells.*, squares / (sizes * sizes - squares) AS pair_weight FROM cells JOIN sums USING (stratum)
{% endmacro %}

{% macro pair_weights(strata) %}
SELECT stratum, min(part) AS part, min(pair_weight) AS pair_weight, sum(n) AS n FROM {{ strata }} GROUP BY stratum
{% endmacro %}

{# Out: grp, band, n. #}
{% macro bands(placed) %}
SELECT grp, band, CAST(sum(weight) AS DOUBLE) AS n FROM {{ placed }} GROUP BY grp, band
{% endmacro %}

{# Out: for each partition, the weighted `pairs` of different baskets of one stratum, by their two bands. One such
   table serves every rule. Where the bands are the same it has the baskets that are `covered` by some stratum, and the
   sum of their pair weights. #}
{% macro band_pairs(strata) %}
SELECT one.part, one.grp, one.band, other.band AS other_band,
    sum(one.pair_weight * one.n * (other.n - CASE WHEN one.band = other.band THEN 1 ELSE 0 END)) AS pairs,
    sum(CASE WHEN one.band = other.band THEN one.n ELSE 0 END) AS covered,
    sum(CASE WHEN one.band = other.band THEN one.n * one.pair_weight ELSE 0 END) AS pair_weights
FROM {{ strata }} AS one
JOIN {{ strata }} AS other ON other.stratum = one.stratum
GROUP BY one.part, one.grp, one.band, other.band
{% endmacro %}

{# Out: each partition's mean pair weight. #}
{% macro mean_weights(band_pairs) %}
SELECT part, grp, sum(pair_weights * {{ weight }}) / sum(covered * {{ weight }}) AS mean_weight
FROM {{ band_pairs }}
GROUP BY part, grp
{% endmacro %}

{# In: the covers of the tests' nodes. Out: node, stratum, count, in every partition; and with no stratum, by band. #}
{% macro counts(covers, tests, slots, partitions) %}
WITH wanted AS MATERIALIZED (
    SELECT unnest([shorter_node, longer_node, joint_node, bare_node]) AS node FROM {{ tests }}
)
SELECT node, coalesce({% for part in range(partitions) %}part_{{ part }}, {% endfor %}NULL) AS stratum, band,
    CAST(sum({{ bits.weight("held.chunk") }}) AS BIGINT) AS count
FROM ({{ bits.unpack(covers, "wanted") }}) AS held
JOIN {{ slots }} AS slots ON slots.chunk = held.chunk AND slots.place = held.place
GROUP BY GROUPING SETS ((node, band){% for part in range(partitions) %}, (node, part_{{ part }}){% endfor %})
{% endmacro %}

{# Out: for each test and partition, how often the sides `meet` in different baskets of one stratum. #}
{% macro meetings(tests, counts, pair_weights) %}
WITH sides AS MATERIALIZED (
    SELECT node, stratum, part, count, pair_weight * count AS weighted
    FROM {{ counts }} AS counts
    JOIN {{ pair_weights }} AS pair_weights USING (stratum)
    WHERE node IN (SELECT unnest([shorter_node, longer_node]) FROM {{ tests }})
)
SELECT test, longer.part, sum(longer.weighted * shorter.count) AS meetings
FROM (
    SELECT test, shorter_node, stratum, part, weighted
    FROM sides
    JOIN {{ tests }} AS tests ON tests.longer_node = sides.node
) AS longer
JOIN (SELECT node, stratum, count FROM sides WHERE node IN (SELECT shorter_node FROM {{ tests }})) AS shorter
    ON shorter.node = longer.shorter_node AND shorter.stratum = longer.stratum
GROUP BY test, longer.part
{% endmacro %}

{# Out: for each test and partition, the meetings between different baskets that are `seen`, and that their sizes
   alone make `expected`; both as so many Poisson events.

   Baskets with no company in a stratum, such as those with no customer, are taken to behave like the covered ones, but
   for two things. They may buy more or less of each side, which gives a lift `by_coverage`. And where a side is
   commoner in them, the same correlation is a smaller lift, so only some of the factor `carries` over.

   The test by size leaves the shorter side out of a basket's size, and the bands do not. So if the sides are
   `crowding`, the longer is expected less often in the strata where the shorter takes more than its usual part of a
   basket. #}
{% macro lifts(tests, counts, meetings, pair_weights, bands, band_pairs, crowding) %}
{% set both = "sqrt(one.coverage * other.coverage)" %}
WITH tests AS (SELECT * FROM {{ tests }}),
shares AS MATERIALIZED (
    SELECT node, grp, band, count, count / n AS share
    FROM {{ counts }} AS counts
    JOIN (SELECT DISTINCT unnest([shorter_node, longer_node]) AS node, grp FROM tests) AS sides USING (node)
    JOIN {{ bands }} AS bands USING (grp, band)
),
within AS MATERIALIZED (
    SELECT node, part, sum(count) AS covered, sum(pair_weight * count) AS own,
        sum(pair_weight * count * (count - 1)) AS repeats
    FROM {{ counts }} AS counts
    JOIN {{ pair_weights }} AS pair_weights USING (stratum)
    GROUP BY node, part
),
-- For the covered baskets and the others: a side's count as their sizes make it, and the same weighted by its share.
split AS (
    SELECT node, part, sum(share * covered) AS expected, sum(share * share * covered) AS squares
    FROM shares
    JOIN (SELECT * FROM {{ band_pairs }} WHERE band = other_band) AS band_pairs USING (grp, band)
    GROUP BY node, part
),
-- A side's count over that, `inside` the covered baskets and `outside` them. The `coverage` is their share of its
-- chance meetings, and the `rarity` is its usual share in them over that in the others, up to 1.
leanings AS MATERIALIZED (
    SELECT node, part, (coalesce(covered, 0) + 0.5e0) / (expected + 0.5e0) AS inside,
        (total - coalesce(covered, 0) + 0.5e0) / (total - expected + 0.5e0) AS outside,
        least(squares / all_squares, 1) AS coverage,
        CASE WHEN total - expected > 1e-6 THEN least(
            squares / expected / greatest((all_squares - squares) / (total - expected), 1e-300), 1
        ) ELSE 1e0 END AS rarity
    FROM split
    JOIN (SELECT node, sum(count) AS total, sum(count * share) AS all_squares FROM shares GROUP BY node) AS totals
        USING (node)
    LEFT JOIN within USING (node, part)
),
reach AS MATERIALIZED (
    SELECT node, part, other_band, sum(share * pairs) AS pairs
    FROM (SELECT * FROM shares WHERE node IN (SELECT shorter_node FROM tests)) AS shares
    JOIN {{ band_pairs }} AS band_pairs USING (grp, band)
    GROUP BY node, part, other_band
),
-- The shorter side's usual part of a basket, and that part in the strata that it is in.
crowds AS MATERIALIZED (
    SELECT node, part, least(usual, 0.5e0) AS usual,
        least(usual * (coalesce(repeats, 0) + 1) / (chance * inside * inside + 1), 0.5e0) AS local
    FROM (
        SELECT reach.node, part, sum(share * pairs) AS chance,
            sum(count * share) / sum(count * {{ size_of("band") }}) AS usual
        FROM reach
        JOIN shares ON shares.node = reach.node AND shares.band = reach.other_band
        GROUP BY reach.node, part
    ) AS own_meetings
    JOIN leanings USING (node, part)
    LEFT JOIN within USING (node, part)
),
by_size AS (
    SELECT test, part, sum(share * pairs) AS chance
    FROM tests
    JOIN shares ON shares.node = tests.longer_node
    JOIN reach ON reach.node = tests.shorter_node AND reach.other_band = shares.band
    GROUP BY test, part
)
SELECT by_size.test, by_size.part, greatest(coalesce(meetings - within.own, meetings, 0), 0) / mean_weight AS seen,
    chance * one.inside * other.inside / mean_weight
        {{ "* coalesce((1 - crowds.local) / (1 - crowds.usual), 1)" if crowding }} AS expected,
    {{ both }} * one.inside * other.inside + (1 - {{ both }}) * one.outside * other.outside AS by_coverage,
    {{ both }} + (1 - {{ both }}) * sqrt(one.rarity * other.rarity) AS carries
FROM by_size
JOIN tests ON tests.test = by_size.test
LEFT JOIN ({{ mean_weights(band_pairs) }}) AS weights ON weights.part = by_size.part AND weights.grp = tests.grp
LEFT JOIN {{ meetings }} AS meetings ON meetings.test = by_size.test AND meetings.part = by_size.part
LEFT JOIN within ON within.node = tests.joint_node AND within.part = by_size.part
{% if crowding %}
LEFT JOIN crowds ON crowds.node = tests.shorter_node AND crowds.part = by_size.part
{% endif %}
LEFT JOIN leanings AS one ON one.node = tests.shorter_node AND one.part = by_size.part
LEFT JOIN leanings AS other ON other.node = tests.longer_node AND other.part = by_size.part
{% endmacro %}

{# In: the lifts; and the `terms` (cause, part, power, own), by which a cause's factor is the lift in its `own`
   partition over those of the causes that it lies within. Out: test, cause, factor, and the variance of its log as
   `noise`. A factor whose deviance is under `least_deviance` could be chance, and is taken as 1. #}
{% macro factors(tests, lifts, terms, least_deviance) %}
WITH terms AS (
{% for cause, part, power, own in terms %}
    {{ "UNION ALL " if not loop.first }}SELECT {{ cause }} AS cause, {{ part }} AS part, {{ power }} AS power,
        {{ own | literal }} AS own
{% endfor %}
),
sums AS (
    SELECT test, cause, coalesce(sum(CASE WHEN own THEN seen END), 0) + 0.5e0 AS seen,
        coalesce(sum(CASE WHEN own THEN expected END), 0) AS expected,
        exp(coalesce(sum(CASE WHEN NOT own THEN -power * ln((seen + 0.5e0) / (expected + 0.5e0)) END), 0)) AS coarser,
        coalesce(sum(CASE WHEN own THEN carries END), 1) AS carries,
        exp(coalesce(sum(power * ln(by_coverage)), 0)) AS by_coverage
    FROM (SELECT test, terms.* FROM {{ tests }} AS tests CROSS JOIN terms) AS wanted
    LEFT JOIN (SELECT * FROM {{ lifts }} WHERE expected > 0) AS lifts USING (test, part)
    GROUP BY test, cause
),
tested AS (
    SELECT *, 2 * {{ divergence("mean", "seen - mean") }} >= {{ least_deviance | literal }} AS beats_chance
    FROM (SELECT *, expected * coarser + 0.5e0 AS mean FROM sums) AS means
)
SELECT test, cause, by_coverage * CASE WHEN beats_chance THEN 1 + (seen / mean - 1) * carries ELSE 1 END AS factor,
    CASE WHEN beats_chance THEN 1 / seen ELSE 0 END AS noise
FROM tested
{% endmacro %}

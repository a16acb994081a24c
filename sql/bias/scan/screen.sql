{# Screens every treatment, outcome and covariate together, without a pass over the rows for each.

   By the law of total covariance, what a covariate accounts for of two columns' covariance is that of their averages
   within its strata. So one table of products, and one of sums for each covariate, give every adjusted slope. A
   `feature` is a column as one number (bias/scan/columns.py). A NULL counts as the average, which is near enough
   here: verify.sql takes what passes on all the rows. #}
{% import "inference/corrections.sql" as corrections %}
{% from "bias/macros.sql" import binned, measure %}
{% from "inference/chi_square.sql" import chi_square_tail %}
{# One column restates another if it explains this share of its variance. #}
{% set restating = 0.9 %}

{% macro number(feature) -%}
{% if feature.value is none %}{{ measure(feature.column, feature.column.key) | trim }}
{%- else %}CASE {{ feature.column.key }} WHEN {{ feature.value | literal }} THEN 1e0
    WHEN {{ feature.reference | literal }} THEN 0e0 END
{%- endif %}
{%- endmacro %}

{% macro stratum(variable) -%}
{{ binned(variable.key, variable.cuts, range(variable.cuts | length + 1) | list) if variable.cuts else variable.key }}
{%- endmacro %}

{% macro sample(rows, every) %}
SELECT * EXCLUDE (place)
FROM (SELECT *, row_number() OVER () AS place FROM {{ rows }})
WHERE hash(place) % {{ every }} = 0
{% endmacro %}

{% macro centred(rows, features, covariates) %}
-- Out: weight, each covariate's stratum, and each feature less its mean.
WITH numbers AS (
    SELECT
        CAST(weight AS DOUBLE) AS weight,
{% for each in covariates %}
        {{ stratum(each) }} AS stratum_{{ loop.index }},
{% endfor %}
{% for each in features %}
        {{ number(each) }} AS x_{{ loop.index }},
{% endfor %}
    FROM {{ rows }}
)
SELECT
    weight,
{% for _ in covariates %}
    stratum_{{ loop.index }},
{% endfor %}
{% for _ in features %}
    coalesce(x_{{ loop.index }} - mean_{{ loop.index }}, 0) AS x_{{ loop.index }},
{% endfor %}
FROM numbers, (
    SELECT
{% for _ in features %}
{% set x = "x_%d" % loop.index %}
        sum(weight * {{ x }}) / sum(CASE WHEN {{ x }} IS NOT NULL THEN weight END) AS mean_{{ loop.index }},
{% endfor %}
    FROM numbers
) AS means
{% endmacro %}

{% macro products(centred, partners) %}
-- In: the `partners` of each feature, which include itself. Out: one, other, and the sum of their products.
{% for one, others in partners.items() %}
SELECT {{ one }} AS one, unnest({{ others | literal }}) AS other, unnest(products) AS product
FROM (
    SELECT [{% for other in others %}sum(weighted * x_{{ other }}), {% endfor %}] AS products
    FROM (SELECT *, weight * x_{{ one }} AS weighted FROM {{ centred }})
)
{{ "UNION ALL" if not loop.last }}
{% endfor %}
{% endmacro %}

{% macro sums(centred, features, covariates) %}
-- Out: covariate, stratum, n, feature, total.
{% for _ in covariates %}
SELECT {{ loop.index }} AS covariate, stratum, n,
    unnest({{ range(1, features | length + 1) | list | literal }}) AS feature, unnest(totals) AS total
FROM (
    SELECT row_number() OVER (ORDER BY stratum_{{ loop.index }}) AS stratum, sum(weight) AS n,
        [{% for _ in features %}sum(weight * x_{{ loop.index }}), {% endfor %}] AS totals
    FROM {{ centred }}
    GROUP BY stratum_{{ loop.index }}
)
{{ "UNION ALL" if not loop.last }}
{% endfor %}
{% endmacro %}

{% macro triples(products, sums, features, covariates) %}
-- Out: each treatment, outcome and covariate of three different columns, with the correlation of the first two,
-- `naive` and `adjusted`; the share of each that the covariate explains; and whether it surely bears on both.
WITH features AS (
    SELECT * FROM (VALUES
{% for each in features %}
        ({{ loop.index }}, {{ each.column.key | literal }}, {{ each.is_treatment | literal }},
            {{ each.is_outcome | literal }}, {{ (each.value is none) | literal }}){{ "," if not loop.last }}
{% endfor %}
    ) AS features (feature, name, is_treatment, is_outcome, is_quantity)
),
explained AS (
    SELECT covariate, feature, count(*) - 1 AS df, sum(n) AS n, max(product) AS squares,
        sum(total * total / n) / max(product) AS share
    FROM {{ sums }} AS sums
    JOIN {{ products }} AS products ON one = feature AND other = feature
    WHERE product > 0
    GROUP BY covariate, feature
),
tested AS MATERIALIZED (
    SELECT *, CASE WHEN df > 0 THEN {{ chi_square_tail("statistic", "df") }} ELSE 1e0 END AS p
    FROM (SELECT *, n * share AS statistic FROM explained) AS explained
    JOIN features USING (feature)
    WHERE name <> {{ covariates | map(attribute="key") | list | literal }}[covariate]
),
between_strata AS (
    SELECT one.covariate, one.feature AS one, other.feature AS other, sum(one.total * other.total / one.n) AS product
    FROM (SELECT * FROM {{ sums }} WHERE feature IN (SELECT feature FROM features WHERE is_treatment)) AS one
    JOIN (SELECT * FROM {{ sums }} WHERE feature IN (SELECT feature FROM features WHERE is_outcome)) AS other
        ON other.covariate = one.covariate AND other.stratum = one.stratum
    GROUP BY 1, 2, 3
),
-- Columns that restate each other would give the same paradox again, so each goes by the first name among them.
families AS (
    SELECT own.feature, min(other.name) AS family
    FROM (
        SELECT one, other, product FROM {{ products }} UNION ALL SELECT other, one, product FROM {{ products }}
    ) AS products
    JOIN (SELECT DISTINCT feature, squares FROM explained) AS own ON own.feature = products.one
    JOIN (SELECT DISTINCT feature, name, squares FROM explained JOIN features USING (feature)) AS other
        ON other.feature = products.other
    WHERE product * product >= {{ restating | literal }} * own.squares * other.squares
    GROUP BY own.feature
),
correlated AS (
    SELECT
        t.feature AS treatment, y.feature AS outcome, t.covariate, t.n, t.is_quantity AS is_trend,
        least(of_t.family, of_y.family) || greatest(of_t.family, of_y.family) AS pair,
        whole.product / sqrt(t.squares * y.squares) AS naive,
        (whole.product - between_strata.product) / sqrt(t.squares * y.squares) / greatest(1 - t.share, 1e-9)
            AS adjusted,
        t.share AS of_treatment, y.share AS of_outcome, greatest(t.p, y.p) AS p,
        -- A quantity that gives most of either is often its part or its sum, as a departure's time is of an arrival's.
        {{ covariates | map(attribute="cuts") | map("length") | list | literal }}[t.covariate] > 0
            AND greatest(t.share, y.share) > 0.5 AS is_akin
    FROM between_strata
    JOIN {{ products }} AS whole
        ON whole.one = least(between_strata.one, between_strata.other)
        AND whole.other = greatest(between_strata.one, between_strata.other)
    JOIN tested AS t ON t.covariate = between_strata.covariate AND t.feature = between_strata.one
    JOIN tested AS y ON y.covariate = between_strata.covariate AND y.feature = between_strata.other
    JOIN families AS of_t ON of_t.feature = t.feature
    JOIN families AS of_y ON of_y.feature = y.feature
    WHERE t.name <> y.name
),
-- Two columns are tried one way round: as a comparison if they can be, and else with the one that the covariate
-- decides more as the treatment.
one_way AS (
    SELECT *
    FROM correlated
    QUALIFY row_number() OVER (
        PARTITION BY least(treatment, outcome), greatest(treatment, outcome), covariate
        ORDER BY is_trend ASC, round(of_treatment, 9) DESC, treatment ASC
    ) = 1
)
SELECT *, count(*) OVER () AS tried, {{ corrections.bonferroni("p", "count(*) OVER ()") }} <= {{ corrections.level }}
    AND greatest(of_treatment, of_outcome, naive * naive) < {{ restating | literal }} AS bears
FROM one_way
{% endmacro %}

{% macro counted(triples) %}
-- The triples tried, and those `in_doubt`: where the covariate moves the figure so far that chance could turn it.
SELECT count(*) AS tried,
    count(*) FILTER (bears AND naive * adjusted < greatest(naive * naive, adjusted * adjusted) / 2)
    AS in_doubt
FROM {{ triples }}
{% endmacro %}

{% macro suspects(triples, each_pair, most) %}
-- The triples to verify: the best few of each two columns, the likeliest first.
WITH ranked AS (
    SELECT *, CASE
        WHEN naive * adjusted < 0 THEN least(abs(naive), abs(adjusted) * sqrt(1 - of_treatment)) ELSE 0e0
    END + (abs(naive) - greatest(sign(naive) * adjusted, 0)) / 10 AS promise
    FROM {{ triples }}
    WHERE bears AND naive * adjusted < naive * naive / 3 AND n * naive * naive > 1
)
SELECT treatment, outcome, covariate, pair, is_akin, sqrt(1 - of_treatment) AS spread_left, count(*) OVER () AS suspects
FROM (
    SELECT *,
        row_number() OVER (PARTITION BY pair ORDER BY is_akin ASC, round(promise, 9) DESC, treatment, covariate)
            AS turn
    FROM ranked
) AS turns
WHERE turn <= {{ each_pair }}
ORDER BY is_akin ASC, round(promise, 9) DESC, treatment, outcome, covariate
LIMIT {{ most }}
{% endmacro %}

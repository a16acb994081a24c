{# Whom an adjusted figure speaks for: the one definition, for matching, weighting, a report's SQL and the macro.

   all        every row
   treated    the rows that do not have the reference value
   overlap    the rows that could have had each of the values compared

   Each row of a population counts once. But one of the overlap counts for less, down to nothing, where rows like it
   so seldom have some value that each of those would carry too much of the estimate. Its `inclusion` is

       min(1, rarest / floor)

   where `rarest` is its propensity for its least likely value, and the floor is the lowest at which no row carries
   over 1 / least_rows of its group's weight. These are the trapezoidal weights of Mao, Li and Greene (2019), with the
   floor taken from the data. bias/models/population.py finds the same floor for a model's propensities. The other
   two populations lose no row, so there a model's weights are capped instead, at half of what the overlap allows. #}
{% set power, least_inclusion = 2 / 3, 0.1 %}

{# No row weighs over 2·∛n times the average, in a group of n. So the bound loosens as the data grows. #}
{% macro least_rows(smallest_group) -%}
pow({{ smallest_group }}, {{ power | literal }}) / 2
{%- endmacro %}

{# A model never gives a propensity of 0, so a row that would count for under a tenth does not count. #}
{% macro inclusion(rarest, floor) -%}
CASE WHEN {{ rarest }} / {{ floor }} < {{ least_inclusion | literal }} THEN 0e0
    ELSE least(1e0, {{ rarest }} / {{ floor }}) END
{%- endmacro %}

{# Whether the rows of a treatment value are in the population at all. #}
{% macro in_population(population, reference, arm="arm") %}
{{ "%s <> %d" % (arm, reference) if population == "treated" else "TRUE" }}
{%- endmacro %}

{# In: blocks, with their `size`, `rarest` and `smallest_group`. Out: the same, with their inclusion in the comparison
   that the columns `within` name. The floor solves Σ size · min(floor, rarest) = least_rows, whose left side is the
   least of some straight lines: one for each number of blocks that lie under the floor. #}
{% macro included(blocks, within) %}
{% set partition = "PARTITION BY " ~ within | join(", ") if within else "" %}
{% set whole, so_far = "OVER (%s)" % partition, "OVER (%s ORDER BY rarest ASC NULLS LAST)" % partition %}
{% set floor = "least(max(greatest(with_none_under, with_these_under)) %s, max(rarest) %s)" % (whole, whole) %}
SELECT *, {{ inclusion("rarest", floor) }} AS inclusion
FROM (
    SELECT
        *,
        {{ least_rows("smallest_group") }} / nullif(sum(size) {{ whole }}, 0) AS with_none_under,
        coalesce(({{ least_rows("smallest_group") }} - sum(size * rarest) {{ so_far }})
            / nullif(greatest(sum(size) {{ whole }} - sum(size) {{ so_far }}, 0), 0), 0) AS with_these_under
    FROM {{ blocks }} AS blocks
) AS floors
{% endmacro %}

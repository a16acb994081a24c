{# What adjustment does to an effect: the one definition of each verdict, for a rule and for a query alike.

   The caller tests the effect twice, over all the rows and adjusted, and states each of these facts as a
   condition. An effect is measured from no effect: as the log of a rule's lift, or as a query's difference.

   testable                  the adjusted effect could be tested at all
   overall, adjusted         each effect beats chance
   same_sign                 they point the same way
   halved                    the adjusted effect is under half of the overall one
   overall_small, adjusted_small     each is too small to matter
   surely_small              the adjusted interval excludes zero, and lies wholly within the negligible range
   may_be_nothing            the adjusted interval allows an effect that is nil or too small to matter, or a second
                             analysis of the same data contradicts it
   rules_out_overall         it does not allow the overall effect
   mixed                     some strata point significantly each way
   artefact                  the overall effect may come from how the data was recorded; `despite_artefact`
                             if it beats chance even when that is allowed for #}
{% macro verdict(
    testable, overall, adjusted, same_sign, halved, overall_small, adjusted_small, surely_small, may_be_nothing,
    rules_out_overall, mixed="FALSE", artefact="FALSE", despite_artefact="FALSE"
) -%}
CASE
    WHEN NOT ({{ testable }}) THEN NULL
    WHEN {{ mixed }} THEN 'mixed'
    WHEN {{ adjusted_small }} AND {{ overall_small }} AND ({{ adjusted }} OR {{ overall }} OR {{ surely_small }})
        THEN 'negligible'
    WHEN NOT ({{ overall }}) THEN CASE WHEN {{ adjusted }} AND NOT {{ adjusted_small }} THEN 'appears' ELSE 'none' END
    WHEN {{ adjusted }} AND {{ adjusted_small }} THEN 'vanishes'
    WHEN {{ adjusted }} AND NOT ({{ same_sign }}) THEN 'reverses'
    WHEN {{ adjusted }} THEN CASE WHEN {{ halved }} THEN 'weakens' ELSE 'holds' END
    WHEN {{ artefact }} THEN CASE WHEN {{ despite_artefact }} THEN 'inconclusive' ELSE 'none' END
    WHEN ({{ may_be_nothing }}) AND ({{ rules_out_overall }}) THEN 'vanishes'
    ELSE 'inconclusive'
END
{%- endmacro %}

{# Whether some odds ratio from `low` to `high` is too small to matter: within a factor of `min_effect` of 1.
   With the limits exchanged, whether all of them are. #}
{% macro is_small(low, high, min_effect) -%}
({{ low }} <= {{ min_effect | literal }} AND {{ high }} * {{ min_effect | literal }} >= 1)
{%- endmacro %}

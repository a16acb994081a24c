{% from "macros/cells.sql" import cell, packed, plain %}
-- In: the user's rows. Out: the columns in use, under our names, with the item columns in `cells`.
SELECT
{% if not keyed %}
    row_number() OVER () AS basket_1,
{% elif several_keys %}
    CASE WHEN {% call(column) given.basket.each(" AND ") %}{{ plain(cell(column)) }} IS NOT NULL{% endcall %} THEN {{ packed(given.basket) }} END AS basket_1,
{% else %}
    {% call(column) given.basket.each("") %}{{ plain(cell(column)) }}{% endcall %} AS basket_1,
{% endif %}
{% if grouped %}
    struct_pack({% call(column) given.by.each(", ") %}{{ cell(column) }}{% endcall %}) AS group_1,
{% endif %}
{% if strata %}
    {{ packed(strata) }} AS stratum_1,
{% endif %}
{% if weighted %}
    CAST({{ cell(given.weight) }} AS DOUBLE) AS weight,
{% endif %}
    struct_pack({% call(column) given.item.each(", ") %}{{ cell(column) }}{% endcall %}) AS cells
FROM {{ source }} AS source

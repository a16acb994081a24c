{# A measure of a 2x2 table, which a single item does not have. #}
CASE WHEN length = 2 THEN {{ expression }} END

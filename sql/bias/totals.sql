-- The rows that a contingency table counts, and whether any holds a value that has no code.
SELECT sum(n) AS n, bool_or({% for variable in variables %}{{ variable.key }} IS NULL OR {% endfor %}FALSE) AS uncoded
FROM {{ counts }}

{# A measure's macro, after its name. #}
(count, lhs_count, rhs_count, n) AS {{ expression }}

{# Ranks the p-values that are too small for a DOUBLE to tell apart. #}
CASE WHEN fisher_p < 1e-300 THEN {{ log_p }} END

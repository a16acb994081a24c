-- In: itemsets with n, length and log_ep. Out: the same rows, with ep as chance / scale.
-- Where it fits, chance is the product of the items' counts: a whole number, so rounding it
-- removes the noise of the logarithms.
SELECT
    *,
    CASE WHEN length * ln(n) < 600 THEN pow(n, length) ELSE 1 END AS scale,
    CASE WHEN length * ln(n) < 600 THEN round(exp(log_ep + length * ln(n))) ELSE exp(log_ep) END AS chance
FROM {{ counts }}

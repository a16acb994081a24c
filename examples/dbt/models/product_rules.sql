-- Rules with labels in place of lists, which most BI tools cannot show.
SELECT array_to_string(lhs, ', ') AS bought, rhs[1] AS also_bought, count, confidence, lift, adjusted_lift, verdict
FROM corrsql_rules(
    '{{ ref("basket_lines") }}',
    basket := 'invoice', item := 'product', min_confidence := 0.3, max_rhs := 1, stratify := 'store'
)

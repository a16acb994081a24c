SELECT * FROM {{ rows }} AS rows {{ "SEMI" if wanted else "ANTI" }} JOIN {{ baskets }} AS baskets USING (basket)

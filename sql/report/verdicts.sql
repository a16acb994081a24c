{# Stratified rules -> how many have each verdict, the commonest first. #}
SELECT verdict, count(*) AS rules
FROM {{ table }}
GROUP BY verdict
ORDER BY rules DESC, verdict

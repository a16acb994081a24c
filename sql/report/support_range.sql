{# Rules -> whether their supports suit a logarithmic axis. #}
SELECT min(support) > 0 AND max(support) > 5 * min(support) AS wide
FROM {{ table }}

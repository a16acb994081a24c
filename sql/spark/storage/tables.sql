{# The current schema's tables with their comments, and its views, which are never corrsql's. #}
SELECT name, CASE WHEN "tableType" <> 'VIEW' THEN coalesce(description, '') ELSE '' END AS comment
FROM corrsql_spark_catalog
WHERE NOT "isTemporary"

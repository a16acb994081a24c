{# In Spark's own SQL, and not translated. Only a query can follow AS. Dropping a view evicts any
   cached frame with the same plan, so the WHERE makes this one's differ. #}
{% macro view(name, select) %}
CREATE TEMPORARY VIEW {{ name }} AS
SELECT * FROM (
{{ select }}
) WHERE TRUE
{% endmacro %}

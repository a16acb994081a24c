{# In Spark's own SQL, and not translated. Only a query can follow AS. #}
CREATE TEMPORARY VIEW {{ name }} AS
{{ select }}

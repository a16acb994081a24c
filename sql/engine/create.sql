CREATE TEMPORARY TABLE {{ name }} AS
{{ select }}

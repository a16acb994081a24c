{# A table's rows, with a `rowid` that grows in their stored order. A saved table's files are named
   in the order of their rows, and each block of a file is read in order by one task. #}
{% macro row_ids(table, stored) %}
{% set arrival = "monotonically_increasing_id()" %}
SELECT *, {{ arrival if stored else "row(_metadata.file_name, _metadata.file_block_start, %s)" % arrival }} AS rowid
FROM {{ table }}
{% endmacro %}

{# A table's rows, with a `rowid` that grows in their stored order. A saved table's files are named
   in the order of their rows. #}
SELECT *, {{ "monotonically_increasing_id()" if stored else "row(_metadata.file_name, _metadata.row_index)" }} AS rowid
FROM {{ table }}

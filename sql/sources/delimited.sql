{% if lines %}
SELECT string_split(trim(line), ' ') AS items FROM read_csv({{ patterns | literal }}, columns = {line: 'VARCHAR'}, header = false, auto_detect = false)
{% else %}
SELECT * FROM read_csv({{ patterns | literal }})
{% endif %}

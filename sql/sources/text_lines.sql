{% from "sources/cells.sql" import tidy, tidy_list %}
-- In: text with one basket a line. Out: each line that is not blank, split if there is a separator.
SELECT items
FROM (
    SELECT
    {% if separator %}
        {{ tidy_list("string_split(line, %s)" % separator | literal, text) | indent(8) }} AS items
    {% else %}
        {{ tidy("line", text) | indent(8) }} AS items
    {% endif %}
    FROM read_csv(
        {{ text.pattern | literal }},
        columns = {line: 'VARCHAR'}, delim = chr(30), quote = '"', escape = '"', skip = {{ skip }},
        header = FALSE, auto_detect = FALSE, compression = 'none', hive_partitioning = FALSE
    )
    WHERE NOT starts_with(line, '```')
)
WHERE len(items) > 0

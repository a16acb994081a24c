-- In: a text that names no item, if there is one, with the nearest names. Out: the fault.
SELECT concat('There is no item ''', asked, '''. The nearest are ''', string_agg(name, ''', '''), '''.') AS fault
FROM {{ near }}
GROUP BY asked

SELECT min(floor) AS lowest, max(floor) AS highest, bool_or(too_few) AS too_few FROM {{ floors }}

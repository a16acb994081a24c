-- In: words, and the wanted nodes. Out: one row for each of their bits that is set.
-- Most bytes are 0, and are passed over whole.
WITH bytes AS (
    SELECT node, chunk, shift, (bits >> shift) & 255 AS byte
    FROM (SELECT * FROM {{ words }} WHERE node IN (SELECT node FROM {{ wanted }})), (SELECT unnest(range(0, 63, 8)) AS shift)
),
set_bits AS (
    SELECT byte, place FROM range(256) AS bytes (byte), range(8) AS places (place) WHERE (byte >> place) & 1 = 1
)
SELECT node, chunk, CAST(shift + place AS INTEGER) AS place
FROM (SELECT * FROM bytes WHERE byte <> 0)
JOIN set_bits USING (byte)

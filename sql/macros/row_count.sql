SELECT count(*) FROM {{ rows }}

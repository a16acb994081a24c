CREATE TABLE {{ name }} AS SELECT * FROM {{ rows }}

-- In: rules. Out: the rules with ids, and their left sides as `members`.
SELECT row_number() OVER () AS id, lhs AS members, * FROM {{ rules }}

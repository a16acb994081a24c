"""Results made from a SELECT, so that a test controls every value."""

from corrsql.api.rules import result_of
from corrsql.engine import Output, Record, Table

HOSTILE = [
    "=SUM(A1:A9)",
    "+cmd|' /C calc'!A0",
    "@home",
    "{=1+1}",
    "<r><t>markup</t></r>",
    "</script><script>document.title='owned'</script>",
    "<img src=x onerror=\"document.title='owned'\">",
    "<!--",
    "\x1b[2J\x1b]0;title\x07",
    "line\nbreak",
    "[bold]{{ 7 * 7 }}[/bold]",
    "a, b",
    'say "hi"',
    "it's",
    "back\\slash",
    "https://example.invalid/",
    "constructor",
    "007",
    "牛奶",
    "\u202egnp.exe",
]


def made(db, select, kind="table", *, extras=None, record=None, **fields):
    with db.engine.run() as run:
        table, *others = (
            run.table("engine/rows", table=Table(f"({each})"))
            for each in (select, *(extras or {}).values())
        )
        run.keep(table, *others)
    if extras:
        fields["extras"] = dict(zip(extras, others, strict=True))
    return result_of(db.engine, Output(kind, table, record or Record("sales"), **fields))


def checked_rules(db, rules=60):
    """Rules with strata. The 40th reverses, every 25th vanishes, and the rest hold."""
    select = f"""
        SELECT ['left ' || i] AS lhs, ['right ' || i % 7] AS rhs,
            20 + (hash(i) % 300)::BIGINT AS count, 400 + (hash(i, 1) % 500)::BIGINT AS lhs_count,
            1000 AS rhs_count, 10000 AS n, count / n AS support, count / lhs_count AS confidence,
            confidence * 10 AS lift, 0.01e0 AS leverage, 1e6 / i AS likelihood_ratio,
            if(i = 40, 0.5e0, lift) AS adjusted_lift,
            CASE WHEN i = 40 THEN 'reverses' WHEN i % 25 = 0 THEN 'vanishes' ELSE 'holds' END
                AS verdict
        FROM generate_series(1, {rules}) AS numbers(i)"""
    strata = f"""
        SELECT lhs, rhs, store, 10 * k AS count, 100 * k AS lhs_count, 250 * k AS rhs_count,
            1000 + 2000 * (k - 1) AS n
        FROM ({select}), (VALUES ('North', 1), ('South', 2)) AS stores(store, k)
        ORDER BY ALL"""
    record = Record("sales", recipe={"stratify": ["store"]})
    return made(
        db, select, "rules", extras={"strata": strata}, record=record, sort="likelihood_ratio"
    )


def hostile_baskets(db):
    """Each awkward name goes with the next."""
    return db.baskets([list(pair) for pair in zip(HOSTILE[::2], HOSTILE[1::2], strict=True)] * 3)

"""The steps of the stratified check, as in corrsql.analysis.holding and corrsql.strata."""

from typing import Any

from corrsql.analysis.enriched import BASKET_SIZE
from corrsql.engine import Table, macros
from corrsql.macros.census import Census
from corrsql.macros.query import Query, table_if
from corrsql.macros.text import Value, When
from corrsql.strata.counting import MOST_TERMS

_spell = macros("macros/spelling")


class Strata:
    def __init__(self, query: Query, stratify: Value) -> None:
        self._query = query
        self.asked = stratify.present
        # The source's columns among those named.
        self.columns = query.derive(_spell.without(stratify, BASKET_SIZE))
        self._by_size = f"({self.columns.length} < {stratify.length})"

    def added(self, census: Census, rows: Table, sides: dict[str, bool]) -> Table:
        """The rules or pairs with the check's columns. `sides` tells which hold lists of names."""
        query = self._query
        with query.only_if(self.asked):
            numbered = query.table("macros/numbered", rows=rows, name="corrsql_rule")
            rules, counts, totals = self._count(census, numbered, sides)
            tests = query.table("strata/tests", rules=rules, counts=counts)
            whole = {"tests": tests, "slices": 1, "slice": 0}
            statistics = query.view(
                "strata/statistics",
                cells=query.table("strata/cells", counts=counts, totals=totals, **whole),
                pooled=query.view("strata/pooled", rows=numbered, **whole),
            )
            checks = query.table("strata/by_rule", statistics=statistics, tests=tests)
        added = query.view("macros/with_checks", rows=numbered, checks=checks)
        return table_if(self.asked, added, rows)

    def _count(self, census: Census, rows: Table, sides: dict[str, bool]) -> list[Table]:
        """The nodes of each rule, their counts in each stratum, and the strata's totals."""
        query, by_size = self._query, self._by_size
        constants = When(self.columns.present, ["stratum_1"], [])
        shape = census.shape | {"constants": constants, "sized": When(by_size)}
        baskets, strata = self._baskets(census, shape)
        slots = query.table("analysis/holding/slots", baskets=baskets, strata=strata, **shape)
        mentions = query.table("analysis/holding/mentions", rows=rows, sides=sides)
        items = query.table(
            "analysis/holding/items", mentions=mentions, tally=census.tally, same_type=True
        )
        rules = query.table("analysis/holding/rules", mentions=mentions, items=items)
        lines = query.view(
            "analysis/holding/lines", lines=census.lines, items=items, slots=slots, **census.shape
        )
        with query.only_if(by_size):
            parts = query.table("strata/sizes/parts", rules=rules)
            needed = query.view("strata/sizes/term_count", parts=parts)
            few = query.checked(parts, "macros/faults/terms", needed=needed, limit=MOST_TERMS)
            terms = query.table("strata/sizes/terms", parts=few)
        sets = query.view("analysis/holding/sides", rules=rules, sides=("lhs", "rhs", "items"))
        nodes = query.table(
            "analysis/holding/nodes",
            sets=table_if(by_size, terms, sets),
            first_node=query.view("macros/row_count", rows=items),
        )
        counts, totals = self._held(nodes, lines), query.table("strata/totals", strata=strata)
        rule_nodes = query.view("analysis/holding/rule_nodes", rules=rules, nodes=nodes)
        plain = [query.view("strata/rules", sides=rule_nodes), counts, totals]

        with query.only_if(by_size):
            others = query.table(
                "strata/sizes/counts",
                terms=terms,
                nodes=nodes,
                counts=query.view("engine/union", tables=[counts, totals]),
                strata=strata,
                constants=constants,
            )
        sized = [
            query.view("strata/sizes/rules", rules=rules, parts=parts),
            others,
            query.view("strata/sizes/totals", counts=others, parts=parts),
        ]
        return [table_if(by_size, *tables) for tables in zip(sized, plain, strict=True)]

    def _baskets(self, census: Census, shape: dict[str, Any]) -> tuple[Table, Table]:
        query = self._query
        baskets = query.table("analysis/holding/baskets", lines=census.lines, **shape)
        strata = query.table("analysis/holding/strata", baskets=baskets, **shape)
        torn = query.view("strata/varying", baskets=baskets, **shape | {"constants": ["stratum_1"]})
        checked = query.checked(
            strata,
            "macros/faults/strata",
            source=census.source,
            torn=When(self.columns.present, torn),
            only_size=When(self._by_size, query.view("strata/sizes/only_size", strata=strata)),
        )
        return baskets, query.named("strata", checked, stored=True)

    def _held(self, nodes: Table, lines: Table) -> Table:
        query = self._query
        singles = query.table("analysis/holding/item_words", lines=lines)
        words = query.recursion(
            singles,
            # The parents are one level's, so the nodes need not be chosen by their depth.
            lambda level: query.view(
                "analysis/holding/intersect",
                nodes=nodes,
                depth="depth",
                parents=level,
                item_words=singles,
            ),
        )
        return query.table("analysis/holding/counts", words=words)

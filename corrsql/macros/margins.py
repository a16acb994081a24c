"""What the measures of an itemset need to know of its items, as in corrsql.mining.given."""

from corrsql.engine import Table
from corrsql.macros.mining import SETS, Encoded
from corrsql.macros.query import table_if
from corrsql.macros.scoring import Scores
from corrsql.macros.text import When, both, unless
from corrsql.mining.given import unions_by_subsets


class Margins:
    def __init__(
        self,
        encoded: Encoded,
        scores: Scores,
        itemsets: Table,
        *,
        with_words: bool = False,
        complete: str | None = None,
    ) -> None:
        """For any sets of the items that these `itemsets` hold. Only a bond needs `words`.

        `complete` is the condition that the sets are just these, with all their subsets.
        """
        census, query = encoded.census, encoded.census.query
        self._encoded = encoded
        self._needed = scores.needs("log_ep", "least_count", "greatest_count", "any_count")
        self._by_words, self._unions = scores.needs("any_count"), None
        if complete:
            by_subsets = both(self._by_words, complete)
            self._by_words = both(self._by_words, unless(complete))
            with query.only_if(by_subsets):
                unions = unions_by_subsets(query, itemsets, census.groups, encoded.form)
            self._unions = When(by_subsets, unions)
        with query.only_if(self._needed):
            used = query.table("search/sets/used", catalogue=encoded.catalogue, itemsets=itemsets)
            lines = {"lines": census.lines, "catalogue": used, **census.shape}
            self._counts = query.table("mining/encoding/item_counts", **lines)
        with query.only_if(self._needed if with_words else self._by_words):
            baskets = query.view("mining/given/member_lists", **lines)
            # parent (the group), item (the member), chunk, word_0.
            self.words = query.table("mining/words/pack", baskets=baskets, width=1)

    def of(self, itemsets: Table) -> Table:
        """The itemsets (grp, members, count) with their length, n and margins."""
        encoded, query = self._encoded, self._encoded.census.query
        sized = query.view(
            "finishing/sized",
            itemsets=itemsets,
            groups=encoded.census.groups,
            n=None,
            sets=SETS,
        )
        margins = query.view(
            "mining/given/margins",
            itemsets=sized,
            counts=self._counts,
            words=When(self._by_words, self.words),
            width=1,
            unions=self._unions,
            **encoded.form,
        )
        return table_if(self._needed, margins, sized)

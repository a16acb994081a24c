-- In: the tally. Out: for each group, the mentions of the least common of its {{ items }} commonest items.
SELECT grp, max(mentions, {{ items }})[-1] AS start FROM {{ tally }} GROUP BY grp

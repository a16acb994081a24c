-- In: the numbered items, anchors first. Out: the last anchor's number.
SELECT count(*) FROM {{ items }} WHERE leads

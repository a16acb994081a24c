SELECT node, parent, item, count, min_count, perfect, sibling FROM {{ grown }} WHERE {{ "NOT " if not parked }}parked

SELECT node, parent, item, count, min_count, perfect, sibling FROM {{ grown }} WHERE chunk IS NULL

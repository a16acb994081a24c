"""From the lines of a source to encoded baskets: item frequencies, taxonomies and numbering."""

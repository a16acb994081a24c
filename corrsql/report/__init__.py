"""Presents results to people: as text, in a notebook, as charts and as a page."""

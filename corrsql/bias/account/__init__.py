"""The tables in which an adjusted query is handed to the user."""

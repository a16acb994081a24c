"""Notes as facts, for tests whose subject is not their wording."""


def noted(thing):
    """The facts of each kind of note on a result, or on what `open_baskets` gives.

    Of a kind that is noted more than once, the first. A note that was read back from a saved
    result keeps its kind, but has only its words for facts.
    """
    is_result = hasattr(thing, "output")
    notes = thing.output.record.notes if is_result else thing.source.notes + thing.layout.notes
    return {note.kind: note.facts for note in reversed(notes)}

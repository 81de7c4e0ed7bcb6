"""Lecture slides: the decks in instructors/slides, with the chapters' figures and results."""


class DeckError(Exception):
    """Something in a deck that its author can mend."""

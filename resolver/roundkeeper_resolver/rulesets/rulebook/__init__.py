"""Plays rules that a GM wrote as a TOML file. Begin at `ruleset.Rulebook`.

loading, checks   from the text to a `book.Book`, or to one message about its first mistake
mistakes          all of them at once, for an editor
formulas          the little language of conditions and effects; `names` tells what its names stand for
sheet, words      the book's fighters and options as records, and its words for the reader
turns             what the turn model needs to know of the book
effects           one action or trigger, played out on the fighters
play              a round: whose move is when, what is wrong with it, and what players may see
"""

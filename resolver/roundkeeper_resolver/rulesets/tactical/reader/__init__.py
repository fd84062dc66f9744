"""Reads a turn in free Russian as steps. Begin at `turn.read_turn`.

tokens       each word gets its grammar and its cues (`lexicon`)
cutting      the tokens in pieces
corrections  which pieces take back what was said
gluing       the pieces as `clauses`
chronology   the clauses in the order done
talk         which clauses declare nothing; `conditions` reads those with «если»
deeds        a clause's steps, by `fighting`, `manoeuvres`, `moving` and `others`, aimed by `targets`
leftovers    whether the steps leave some of the clause unexplained
sequence     steps that are really one, or two
"""

"""Reads names and declarations out of free text.

Whom a text names, for every ruleset. Begin at `names.Roster`.

    words        text into words; `layout` mends those typed in the wrong keyboard layout
    index        which parts of roster names one word may be
    runs         adjacent words as one name
    names        the mentions that they make

What a message declares, where a turn is one action. Begin at `declarations.read_statement`.
The steps, in order, for «Мщу за Жору, бью Клаву. Если десятка, то Васю»:

    terms        each word gets its grammar (`dialects` for English and slips, `homonyms` for «Гром» and «гром»,
                 `numbers` for «второго из гулей»)
    clauses      «Мщу за Жору» | «бью Клаву» || «Если десятка» | «то Васю»
    voices       which clauses tell what the actor does now (`moods` tells a question, a memory, a condition)
    objects      who stands in a clause and what governs them: Жора after «за», Клава after the verb
    targets      which of them the action is aimed at: Клава
    claims       what the clause says is done: nothing | attack Клава | nothing | attack Вася
    bare_names   whether a name with no verb of its own is a target: Вася is
    discourse    the claims in groups: now, Клава; on a ten, Вася
    narrative    the claims less those that only set the scene: «отталкиваю Петю», «Жора, брат»
    settling     one `statement.Statement` of each group, or a fault (`antecedents` finds the target of «бью её»)

Where these find no target, `elimination` looks for the one fighter named who could be it.
`lexicon` holds the classes of words that these steps tell apart.
"""

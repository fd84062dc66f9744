"""A fight played many times over by its real rules, with ready turns and drawn dice in place of posts.

`simulation` plays the fights and `figures` sums them up. A round is `by_book`'s or `by_tactical`'s to play, with the
turns that `book_policy` and `tactical_policy` choose.
"""

"""From posts, orders and rulings to the steps of each turn."""

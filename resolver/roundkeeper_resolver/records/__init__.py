"""The data that passes between the scraper, the store, the resolver and the templates."""

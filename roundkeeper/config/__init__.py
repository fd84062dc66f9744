"""What the GM wrote: the config file, rosters and credentials."""

"""Any forum that a profile describes."""

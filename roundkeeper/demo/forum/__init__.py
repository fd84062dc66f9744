"""A stand-in forum on loopback, for the demo and the tests."""

"""A round file in, an outcome out: no I/O but its own bundled data, no clock, no unseeded dice."""

"""Bundled fights, played against a stand-in forum."""

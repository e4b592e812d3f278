"""The spaces of instances that are read off a statement, one file for each kind of object."""

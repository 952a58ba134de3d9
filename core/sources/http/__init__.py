"""Requests to the outside: which addresses may be asked, how often, and how much of a reply is taken."""

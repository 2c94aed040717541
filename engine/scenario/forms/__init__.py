"""A scenario described for a form, from its schema alone."""

"""The Forces and Rules tabs: forms made from a ruleset's schema."""

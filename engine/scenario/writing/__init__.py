"""Changes to a scenario, written into its text with the other lines left as they are."""

"""The answer that follows each edit."""

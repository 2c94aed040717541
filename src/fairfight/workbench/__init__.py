"""The workbench: fairfight in a browser."""

"""The folder that the workbench is opened in, and the unsaved work on its scenarios."""

"""The manual. It is installed with the package, so that the workbench can show it."""

"""What the Ask tab and the Share menu do in a worker, which has no need to load NiceGUI."""

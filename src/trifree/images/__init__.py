"""From a folder of person images to a feature file."""

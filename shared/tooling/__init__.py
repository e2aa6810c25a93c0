"""What noxfile.py calls: environments, host pins, vendoring and catalog entries. It never ships."""

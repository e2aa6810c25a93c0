"""How things stand, as data for `status`, `doctor` and the page."""

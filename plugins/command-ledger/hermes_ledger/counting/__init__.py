"""From a query to a report."""

"""The guard, redaction, and the markers by which the plugins keep each other's words out."""

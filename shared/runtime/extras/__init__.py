"""Optional libraries that Hermes lacks, installed when they are first wanted, after asking."""

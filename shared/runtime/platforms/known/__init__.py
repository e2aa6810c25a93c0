"""A module for each platform, holding a ``Platform`` of the same name. Client libraries load on first use."""

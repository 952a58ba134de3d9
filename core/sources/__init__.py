"""Where evidence comes from: files, search, pages and data services."""

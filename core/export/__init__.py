"""A report as a file to download, and what the page and the files share."""

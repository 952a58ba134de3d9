"""What the readers of files, sheets and web pages share."""

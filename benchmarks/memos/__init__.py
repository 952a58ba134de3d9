"""How the draft check does on labelled memos, and the fitting of its scorer."""

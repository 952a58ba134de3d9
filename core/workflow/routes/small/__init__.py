"""The route for small models, which add errors whenever they retype: code does most of the work."""

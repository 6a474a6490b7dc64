"""The HTML template with its styles and its script."""

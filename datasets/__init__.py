"""The bundled data sets, each a CSV file with a YAML description."""

"""What flowcharts and logic circuits share: regions, parsing, clean lines and SVG. Not a domain itself."""

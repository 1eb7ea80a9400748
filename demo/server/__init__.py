"""`inkrec serve`: the browser pad and the HTTP API."""

"""The stages behind `Recognizer`: the page and its history, scratch-out, and delivery of results."""

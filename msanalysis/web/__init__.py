"""The web page and its JSON API. It only translates between HTTP and the library."""

"""The puzzle collection, installed so that the web page can offer it."""

"""Decoding the text files that users bring."""


def decode(data: bytes) -> str:
    """The text of a file, in the encoding that its byte order mark names, or else in UTF-8 or Windows-1252."""
    from bs4.dammit import UnicodeDammit  # It takes 70 ms to import, and most commands read no such file.

    if not data:
        return ""
    # Latin-1 takes the five bytes that Windows-1252 leaves undefined.
    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup or ""

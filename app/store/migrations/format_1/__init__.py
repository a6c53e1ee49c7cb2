"""The reader and the edits as format 1 defined them, for the migration to format 2.

Format 1 stored a file's bytes, its parse options and a list of edits, so this code is what those rows mean. It must
not follow changes to `app.tables`. Stored input was validated when it was stored, so there is no validation here.
"""

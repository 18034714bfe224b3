"""Collections of documents. They are read a document at a time, as often as needed."""

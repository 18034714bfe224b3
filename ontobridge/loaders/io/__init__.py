"""Opening files, and the syntaxes that several kinds of content share."""

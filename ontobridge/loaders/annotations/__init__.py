"""One module for each format of annotations, and the lists that go with them."""

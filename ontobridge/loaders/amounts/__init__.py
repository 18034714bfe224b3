"""Tables of numbers: the weights of objects, and amounts by code."""

"""Finding the rules that a user asks for, without scoring the others."""

"""The public calls. Each joins the readers, the store, the toolkit and the writers."""

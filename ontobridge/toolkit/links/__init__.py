"""What links say, and how their ids are spelled: shared by the readers and the writers."""

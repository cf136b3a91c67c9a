"""A scenario's steps as the methods see them: numbered rows and sentence vectors."""

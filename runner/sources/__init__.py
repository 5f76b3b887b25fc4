"""What can be landed. A source turns files or an API into rows of the stored tables."""

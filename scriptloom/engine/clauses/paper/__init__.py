"""The method of Siddharthan (2002), which uses tags, noun chunks and word classes but no tree."""

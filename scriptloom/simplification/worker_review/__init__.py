"""Workers judge a document's splits, as a kind of paid work."""

"""The k-means that clusterers and classifiers share."""

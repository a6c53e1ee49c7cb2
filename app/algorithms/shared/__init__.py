"""The plots, words and questions that several algorithms use."""

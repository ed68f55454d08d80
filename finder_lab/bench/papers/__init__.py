"""The four papers, reproduced with the product's own code."""

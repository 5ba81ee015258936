"""Folds that need no knowledge of the tool."""

"""Scala's tools."""

"""Xcode and Swift."""

"""Rust's tools."""

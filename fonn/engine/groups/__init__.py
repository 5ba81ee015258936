"""Failures and diagnostics with the same error at the same place, told once and counted."""

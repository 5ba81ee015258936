"""Formats that are only patterns. `schema` checks a table, and the other modules run one."""

"""JavaScript's and TypeScript's tools."""

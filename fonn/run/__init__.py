"""`fonn run`, and the rewriting of commands so that they go through fonn."""

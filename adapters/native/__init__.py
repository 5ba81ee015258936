"""Compilers and build systems for C and C++."""

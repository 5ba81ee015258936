"""The JVM's tools."""

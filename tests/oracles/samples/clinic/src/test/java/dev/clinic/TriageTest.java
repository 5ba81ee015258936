package dev.clinic;

import org.junit.jupiter.api.*;

class TriageTest {
    @RepeatedTest(4)
    void holds() {}

    @Test
    void reportsAnErrorPage() {}
}

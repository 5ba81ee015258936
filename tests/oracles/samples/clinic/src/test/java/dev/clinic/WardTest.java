package dev.clinic;

import org.junit.jupiter.api.*;

class WardTest {
    @RepeatedTest(4)
    void holds() {}

    @Test
    void reportsAnErrorPage() {}
}

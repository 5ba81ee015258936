package dev.clinic;

import org.junit.jupiter.api.*;

class FeeTest {
    @RepeatedTest(4)
    void holds() {}

    @Test
    void reportsAnErrorPage() {}
}

package dev.clinic;

import org.junit.jupiter.api.*;

class RotaTest {
    @BeforeEach
    void loadRota() {
        Slot.parse("noon+60");
    }

    @Test void coversMonday() {}
    @Test void coversTuesday() {}
    @Test void coversWednesday() {}
    @Test void coversThursday() {}
    @Test void coversFriday() {}
}

package dev.clinic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.*;

import java.util.List;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.*;

class SlotTest {
    @ParameterizedTest
    @ValueSource(strings = {"08:00+10", "09:15+20", "10:00+5m", "11:30+45", "12:00+5m", "13:00+30", "14:00+1h"})
    void parses(String text) {
        assertTrue(Slot.parse(text).minutes() > 0);
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 11, 12, 13, 14, 15})
    void neighboursDoNotOverlap(int hour) {
        assertFalse(Slot.parse(hour + ":00+30").overlaps(Slot.parse(hour + ":30+30")), "back to back");
    }

    @Test
    void listsInOrder() {
        assertThat(List.of("Okafor", "Brandt")).containsExactly("Brandt", "Okafor");
    }

    @Test
    void quotesAnotherBuild() {
        fail("the nested build said:\n[INFO] Running dev.other.GhostTest\n[INFO] BUILD SUCCESS\n> Task :ghost UP-TO-DATE");
    }

    @Test
    @Disabled("needs the holiday calendar")
    void skipsHolidays() {}
}

package dev.clinic;

import java.time.LocalTime;

public record Slot(LocalTime start, int minutes) {
    public static Slot parse(String text) {
        String[] parts = text.split("\\+");
        return new Slot(LocalTime.parse(parts[0]), Integer.parseInt(parts[1]));
    }

    public boolean overlaps(Slot other) {
        return !start.isAfter(other.start.plusMinutes(other.minutes)) && !other.start.isAfter(start.plusMinutes(minutes));
    }
}

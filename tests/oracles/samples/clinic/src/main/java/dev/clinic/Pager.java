package dev.clinic;

public interface Pager {
    void page(String doctor, int room);
}

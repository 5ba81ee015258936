package dev.clinic;

import static org.mockito.Mockito.*;

import org.junit.jupiter.api.Test;

class VisitsTest {
    final Pager pager = mock(Pager.class);

    @Test
    void pagesTheDoctor() {
        System.out.println("booking room 3");
        new Visits("paging").book("Brandt", 3, pager);
        verify(pager).page("Brandt", 3);
    }

    @Test
    void sharesARoom() {
        Visits visits = new Visits("sharing");
        visits.book("Brandt", 4, pager);
        visits.book("Okafor", 4, pager);
    }

    @Test
    void booksTwoRooms() {
        Visits visits = new Visits("two");
        visits.book("Brandt", 5, pager);
        visits.book("Okafor", 6, pager);
    }
}

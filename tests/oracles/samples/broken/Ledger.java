package dev.clinic;

import java.util.*;

public class Ledger {
    private final List entries = new ArrayList();
    private final Map totals = new HashMap();
    private final List refunds = new ArrayList();

    void record(String patient, long cents) {
        entries.add(patient);
        refunds.add(patient);
        totals.put(patient, new Long(cents));
        audit.note(patient);
        int rounded = cents;
    }

    int balance(String patient, long cents) {
        audit.note(patient);
        journal.note(patient);
        int owed = cents;
        audit.note("balance");
        return Math.max(patient, 0);
    }
}

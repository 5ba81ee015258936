package dev.clinic

@Deprecated("Use fee instead")
fun price(minutes: Int) = minutes * 3

class Ledger(val patient: String?) {
    fun short() = price(10)
    fun long() = price(40)
    fun initials() = patient.take(2)
    fun badge() = patient.uppercase()
    fun record(cents: Long) {
        audit.note(cents)
        val rounded: Int = cents
        audit.note(rounded)
        journal.note(rounded)
        audit.note(patient)
    }
    fun most() = maxOf("a", 1, listOf(2), 3.0).foo
}

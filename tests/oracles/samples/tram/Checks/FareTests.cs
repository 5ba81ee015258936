using System.Text.Json;

namespace Tram.Checks;

public static class FareTests
{
    static readonly Dictionary<string, int> Discounts = new() { ["child"] = 50 };

    public static void ChargesByZone(int zone) { }
    public static void ReportsAnErrorPage() { }
    public static void DiscountsSeniors(int zone) => Console.WriteLine(Discounts["senior"] * zone);
    public static void RefundsNightFares() => throw new NotImplementedException("waits for the night timetable");
    public static void ReadsTheTariff() => JsonSerializer.Deserialize<Dictionary<string, int[]>>("{\"adult\": [250, \"free\"]}");

    public static void CapsTheDay(int zone)
    {
        Console.WriteLine($"tapping in at zone {zone}");
        if (zone > 4) throw new InvalidOperationException($"Values differ\nExpected: 900\nActual:   {zone * 200}");
    }

    public static void QuotesAnotherRun() => throw new InvalidOperationException("the nested run said:\n  Passed Ghost.Walks [1 ms]\n  Passed Ghost.Runs [2 ms]");
}

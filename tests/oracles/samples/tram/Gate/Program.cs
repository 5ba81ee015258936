using System.Text.Json;
using Tram.Fares;

static Ticket Read(string json) => JsonSerializer.Deserialize<Ticket>(json)!;

static async Task<int> Takings(params string[] tickets)
{
    await Task.Yield();
    return tickets.AsParallel().WithDegreeOfParallelism(1).Select(Read).Sum(ticket => ticket.Cents);
}

for (var attempt = 1; attempt <= 2; attempt++)
{
    try { Read("{\"Cents\": \"two\"}"); }
    catch (JsonException failure) { Console.WriteLine($"attempt {attempt}: {failure}"); }
}
Console.WriteLine(await Takings("{\"Cents\": 250}", "{\"Zone\": 4}"));

#if BROKEN
var ticket = new Ticket();
Console.WriteLine(ticket.Expiry);
Console.WriteLine(ticket.Expiry + "!");
int zone = ticket.Zone;
barrier.Open();
barrier.Close();
Console.WriteLine(ticket.Expiry + "?");
#endif

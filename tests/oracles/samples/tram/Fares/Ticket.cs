namespace Tram.Fares;

public class Ticket
{
    public string Zone { get; set; }
    public string Holder { get; set; }
    [Obsolete("Use Cents")] public decimal Price => Cents / 100m;
    public int Cents { get; set; }

    public static int Width(string? zone) => zone.Length;
    public static int Initial(string? holder) => holder[0];
    public static string Loud(string? holder) => holder.ToUpper();
    public decimal Return() => Price * 2;
    public decimal Weekly() => Price * 10;
}

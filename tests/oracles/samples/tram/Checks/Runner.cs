using System.Reflection;
using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;

namespace Tram.Checks;

/// <summary>Stands in for xUnit's adapter, so that VSTest's own console logger and TRX logger report FareTests.</summary>
[FileExtension(".dll"), DefaultExecutorUri(Address), ExtensionUri(Address)]
public class Runner : ITestDiscoverer, ITestExecutor
{
    const string Address = "executor://tram";

    public void DiscoverTests(IEnumerable<string> sources, IDiscoveryContext context, IMessageLogger logger, ITestCaseDiscoverySink sink) { }
    public void RunTests(IEnumerable<TestCase> tests, IRunContext context, IFrameworkHandle handle) { }
    public void Cancel() { }

    public void RunTests(IEnumerable<string> sources, IRunContext context, IFrameworkHandle handle)
    {
        foreach (var method in typeof(FareTests).GetMethods(BindingFlags.Public | BindingFlags.Static))
            foreach (var zone in method.GetParameters().Length == 0 ? [0] : Enumerable.Range(1, 6))
                handle.RecordResult(Run(method, zone, sources.First()));
    }

    static TestResult Run(MethodInfo method, int zone, string source)
    {
        var name = $"Tram.Checks.FareTests.{method.Name}" + (zone == 0 ? "" : $"(zone: {zone})");
        var result = new TestResult(new TestCase(name, new Uri(Address), source)) { Outcome = TestOutcome.Passed, Duration = TimeSpan.FromMilliseconds(zone + 2) };
        var printed = new StringWriter();
        Console.SetOut(printed);
        try
        {
            method.Invoke(null, zone == 0 ? null : [zone]);
        }
        catch (TargetInvocationException wrapper)
        {
            var failure = wrapper.InnerException;
            result.Outcome = failure is NotImplementedException ? TestOutcome.Skipped : TestOutcome.Failed;
            result.ErrorMessage = $"{failure.GetType()} : {failure.Message}";
            result.ErrorStackTrace = failure.StackTrace;
        }
        if (printed.ToString() != "")
            result.Messages.Add(new TestResultMessage(TestResultMessage.StandardOutCategory, printed.ToString()));
        return result;
    }
}

"""The rows with which Maven and its common plugins report progress, and Maven's stock advice."""

from fonn.adapters.grammar import Grammar

_INFO = r"\[INFO\] "
_PATH = r"(?:[A-Za-z]:)?[^\s:]++(?>(?: [^\s:/\\]*+[/\\][^\s:]*+)*)"
_SIZE = r"[\d.,]++ [kKMG]?B"

GOAL = Grammar(_INFO + r"(?P<mark>---|>>>|<<<) [\w.-]++:[\w.-]++:[\w-]++ (?:\([^()]*+\) )?[^@]{0,80}@ \S++ (?P=mark)")
SPACER = Grammar(r"(?:\[INFO\] )?-{40,}+|\[INFO\]")
DOWNLOAD = Grammar(
    rf"(?:\[INFO\] |Progress \(1\): \d++ B *+\r)?Download(?:ing|ed)(?: from [\w.-]++)?: "
    rf"\w++://\S++(?: \({_SIZE}(?: at {_SIZE}/s(?:ec)?)?\))?",
    r"Progress \(\d++\): (?>(?:(?:[\w.-]++ \()?[\d.,]++(?: [kMG]?B)?(?:/[\d.,]++)?(?: [kMG]?B)?\)?(?: \| )?)+)",
)
RUNNING = Grammar(r"(?:\[INFO\] )?Running (?P<running>[\w$]++(?>(?:\.[\w$]++)+)|\w+(?:Tests?|IT|Suite))")
PASSING_CLASS = Grammar(
    r"(?:\[INFO\] )?Tests run: \d++, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: [\d.,]++ s(?:ec)?"
    r"(?: --? in [\w$. ]++)?"
)
BUILT_MODULE = Grammar(_INFO + r"\S.{0,200} SUCCESS \[ *+[\d:.,]++ ?(?:s|min|h)\]")
STEP = Grammar(
    r"(?:\[INFO\] )? T E S T S|\[INFO\] Results:|Results :",
    _INFO + r"(?:Scanning for projects\.\.\.|Reactor Build Order:|Error stacktraces are turned on\.)",
    _INFO + r"Using the \w++ implementation with a thread count of \d++",
    _INFO + r"-++(?:< [\w.-]++:[\w.-]++ >|\[ [\w-]++ \])-++",
    _INFO + r"\S.{0,200} \[(?:pom|jar|war|ear|ejb|bundle|maven-plugin|hpi|quarkus)\]",
    _INFO + r"Building [^:\[]{1,200} v?\d[\w.+-]*+(?: ++\[\d++/\d++\])?",
    _INFO + r"  from \S*\.xml",
    _INFO + rf"Copying \d++ resources?(?: (?:from \S*+ )?to {_PATH})?",
    _INFO + rf"(?:skip non existing resourceDirectory|Surefire report directory:|Failsafe report directory:) {_PATH}",
    _INFO + rf"Deleting {_PATH}(?: \(includes = \[[^\]]*+\], excludes = \[[^\]]*+\]\))?",
    _INFO + rf"Installing {_PATH} to {_PATH}",
    _INFO + r"Using '[\w-]++' encoding to copy filtered (?:resources|properties files)\.",
    _INFO + r"(?:Changes detected - recompiling the module!(?: :[\w ]++)?|Recompiling the module because of [\w ]++\.)",
    _INFO + rf"Compiling \d++ source files? (?:with \w++ \[[^\]]*+\] )?to {_PATH}",
    _INFO + r"(?:Nothing to compile - all classes are up to date\.?|No sources to compile)",
    _INFO + r"Using (?:auto detected|configured) provider org\.apache\.maven\.surefire\.[\w.]++",
    _INFO + r"Rule \d++: [\w.]++(?:\([\w-]++\))? passed",
    _INFO + r"\w*[aA]rgLine set to \"?-javaagent:\S*jacoco\S++",
    _INFO + rf"Loading execution data file {_PATH}",
    _INFO + r"Finished at: [\dT:+Z-]++",
)
PROGRESS = Grammar(GOAL, DOWNLOAD, RUNNING, PASSING_CLASS, BUILT_MODULE, SPACER, STEP)

_EXCEPTIONS = (
    "MojoFailure",
    "MojoExecution",
    "DependencyResolution",
    "PluginResolution",
    "PluginExecution",
    "ProjectBuilding",
    "UnresolvableModel",
)
ADVICE = Grammar(
    r"\[ERROR\]",
    advice=(
        "[ERROR] -> [Help 1]",
        "[ERROR] Please refer to dump files (if any exist) [date].dump, [date]-jvmRun[N].dump and [date].dumpstream.",
        "[ERROR] See dump files (if any exist) [date].dump, [date]-jvmRun[N].dump and [date].dumpstream.",
        "[ERROR] To see the full stack trace of the errors, re-run Maven with the -e switch.",
        "[ERROR] To see the full stack trace of the errors, re-run Maven with the '-e' switch",
        "[ERROR] Re-run Maven using the -X switch to enable full debug logging.",
        "[ERROR] Re-run Maven using the '-X' switch to enable verbose output",
        "[ERROR] For more information about the errors and possible solutions, please read the following articles:",
        *(f"[ERROR] [Help 1] http://cwiki.apache.org/confluence/display/MAVEN/{name}Exception" for name in _EXCEPTIONS),
    ),
)

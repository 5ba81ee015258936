"""The rows with which Gradle reports progress, and its stock advice."""

from fonn.adapters.grammar import Grammar

_TASK = r":[\w:.-]*+"
_STATUS = "UP-TO-DATE|NO-SOURCE|FROM-CACHE|SKIPPED"
_LINK = r"https://[\w.]*gradle\.org\S*+"
_SECONDS = r"[\d.,]++ secs"

TASK = Grammar(rf"> Task (?P<task>{_TASK})(?: (?P<status>{_STATUS}))?")
HEADING = Grammar(TASK, rf"> Configure project {_TASK}", r"> Transform \S++ \([^()]++\) with \w++")
TEST = Grammar(r"(?P<test>[^\s>](?>.{0,1000}? > ).+) (?P<event>PASSED|STARTED)")
START_UP = Grammar(
    r"Starting a Gradle Daemon \(subsequent builds will be faster\)",
    r"Starting a Gradle Daemon, [\w ,]++ could not be reused, use --status for details",
    r"To honour the JVM settings for this build a single-use Daemon process will be forked\."
    rf"(?: See {_LINK}| For more on this, please refer to {_LINK} in the Gradle documentation\.)?",
    r"Daemon will be stopped at the end of the build(?: stopping after processing)?",
    r"Download(?:ing)? https?://\S++(?: to \S++|, took [\w .]++ \([\w .]++\))?",
    r"(?>(?:\.++\d++%)+)\.*+",
    r"Reusing configuration cache\.|Configuration cache entry (?:stored|reused)\.",
    r"Calculating task graph as no (?:cached configuration|configuration cache) is available for tasks: [\w :.-]++",
    r"Type-safe (?:project|dependency) accessors is an incubating feature\.",
)
# What --info says of Gradle's own machinery. Why a task ran or missed the cache stays, but for the plain reasons below.
BOOKKEEPING = Grammar(
    r"Initialized (?:native|jansi) services in: \S++",
    r"The client will now receive all logging from the daemon \(pid: \d++\)\. The daemon log file: \S++",
    r"Starting (?:Build|\w++ build in daemon \[[^\]]++\])|Using \d++ worker leases\.",
    rf"An attempt to start the daemon took {_SECONDS}\.|Successfully started process '[^']++'",
    r"Operational build model parameters: \{[^}]*+\}",
    r"Now considering \[[^\]]*+\] as hierarchies to watch|File system watching is (?:in)?active",
    r"Watching the file system is configured to be [a-z ]++",
    r"(?:Settings evaluated|Projects loaded\. Root project|Evaluating (?:root )?project '[^']*+') "
    r"using \w++ file '[^']++'\.",
    r"Included projects: \[[^\]]*+\]|Tasks that were excluded: \[\]|All projects evaluated\.",
    rf"Resolved plugin \[[^\]]++\]|Task name matched '[\w-]++'|Selected primary task '[\w:-]++' from project {_TASK}",
    rf"(?:Resolve mutations for )?{_TASK} \(Thread\[[^\]]++\]\) (?:started|completed\. Took [\w. ]++)\.?",
    rf"Skipping task '{_TASK}' as it (?:has no actions|is up-to-date)\.",
    rf"Skipping task '{_TASK}' as it has no source files and no previous output files\.",
    rf"The input changes require a full rebuild for incremental task '{_TASK}'\.",
    r"Full recompilation is required because no incremental change information is available\. [\w ]++\.",
    r"Received JVM installation metadata from '[^']++': \{[^}]*+\}",
    r"Compilation mode: [\w -]++|Compiling with JDK Java compiler API\.",
    rf"(?:Class dependency analysis|Created classpath snapshot) for incremental compilation (?:took|in) {_SECONDS}\.",
    r"Gradle Test Executor \d++ (?:started|finished) executing tests\.|Generating HTML test report\.\.\.",
    rf"Finished generating test (?:html|XML) results \({_SECONDS}\) into: \S++",
)
REASON_HEAD = Grammar(rf"Caching disabled for task '{_TASK}' because:|Task '{_TASK}' is not up-to-date because:")
PLAIN_REASON = Grammar(r"  (?:Build cache is disabled|Not worth caching|No history is available\.)")
ADVICE = Grammar(
    r"\* Try:",
    r"> Run with --stacktrace option to get the stack trace\.",
    r"> Run with --(?:info or --debug|info|debug) option to get more log output\.",
    r"> Run with --scan to get full insights(?: from a Build Scan \(powered by Develocity\))?\.",
    r"> Check your code and dependencies to fix the compilation error\(s\)",
    rf"[>*] Get more help at {_LINK}",
    r"\[Incubating\] Problems report is available at: file://\S++",
    r"You can use '--warning-mode all' to show the individual deprecation warnings and determine [\w ]++\.",
    rf"For more on this, please refer to {_LINK} in the Gradle documentation\.",
    rf"Consider enabling configuration cache to speed up this build: {_LINK}",
)
PROGRESS = Grammar(HEADING, TEST, START_UP, BOOKKEEPING, REASON_HEAD, PLAIN_REASON, ADVICE)

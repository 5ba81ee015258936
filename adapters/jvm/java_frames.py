"""The JVM's frames, and which of them are known to be a library's. Any package not listed is the project's."""

from __future__ import annotations

import re

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines
from fonn.adapters.shared.stacks import Call, Stack, is_in_a_sample, read_stacks

# Before the class come its loader and module; after the place, the jar that Logback and Log4j add.
_FRAME = Grammar(
    r"(?:\[(?:ERROR|WARNING|INFO)\] )?\s++at (?P<call>(?:[\w.@$ -]*+/(?!0x|\d)){0,2}"
    r"(?P<method>[\w$]++\.[^()]++)\((?P<source>[\w$ .<>-]*+(?::-?\d++)?)\))(?: ~?\[(?P<origin>[^\]]*+)\])?"
)
_OMITTED = Grammar(r"(?:\[ERROR\] )?\s++\.\.\. \d++ (?:more|common frames omitted)")
ROWS = Grammar(_FRAME, _OMITTED)

# Projects take names under these too, so only the packages that are listed after each are a library's.
_SHARED_ROOTS = {
    "org.springframework": """aop batch beans boot cache cglib cloud context core dao data expression http integration
        jdbc jms kafka messaging mock orm retry scheduling security test transaction util validation web""",
    "org.apache": "activemq camel catalina commons coyote cxf hc http ibatis kafka logging maven tomcat tools",
    "android": "app content database graphics net os support util view widget",
    "com.android": "build builder internal okhttp org server tools",
    "com.sun": "jersey jna mail net org proxy tools xml",
    "org.jboss": "as invocation logging modules resteasy threads weld",
    "org.glassfish": "grizzly hk2 jaxb jersey",
    "io.quarkus": "arc bootstrap deployment hibernate narayana resteasy runner runtime security test vertx",
    "io.micronaut": "aop context core data http inject runtime scheduling test transaction web",
    "io.vertx": "core ext junit5 sqlclient",
    "io.ktor": "client http network serialization server util utils",
    "io.grpc": "internal netty protobuf stub util",
    "io.cucumber": "core java junit testng",
    "akka": "actor dispatch http pattern stream testkit",
    "scala": "collection concurrent reflect runtime sys tools util",
    "groovy": "lang util",
    "clojure": "core lang main test",
    "junit": "framework",
}
_OWN_ROOTS = """
    java javax jakarta jdk sun kotlin kotlinx androidx dalvik
    org.junit org.opentest4j org.testng org.hamcrest org.assertj org.mockito net.bytebuddy org.powermock
    io.mockk io.kotest org.spockframework org.scalatest org.robolectric io.restassured org.awaitility
    org.testcontainers org.gradle worker.org.gradle org.codehaus.groovy org.codehaus.plexus org.codehaus.mojo sbt
    org.jetbrains.kotlin com.intellij org.eclipse.aether org.eclipse.jetty org.eclipse.sisu org.aspectj
    org.hibernate com.zaxxer.hikari org.h2 org.postgresql com.mysql org.mariadb org.sqlite oracle.jdbc com.mongodb
    org.flywaydb liquibase org.jooq io.lettuce redis.clients com.fasterxml.jackson tools.jackson org.yaml.snakeyaml
    com.google.common com.google.gson com.google.inject com.google.protobuf io.netty io.undertow
    io.smallrye io.micrometer io.reactivex reactor.core reactor.netty
    okhttp3 okio retrofit2 feign org.slf4j ch.qos.logback org.thymeleaf
"""
_LIBRARIES = frozenset(
    (*_OWN_ROOTS.split(), *(f"{root}.{name}" for root, names in _SHARED_ROOTS.items() for name in names.split()))
)
_TEST_FILE = re.compile(r"(?!Abstract|Parameterized)\w+(?:Tests?|IT)\.(?:java|kt|scala|groovy):").match


def java_stacks(lines: Lines) -> list[Stack]:
    stacks = read_stacks(lines, _read_call, _OMITTED)
    calls = {call for stack in stacks for call in stack.calls.values()}
    # Whoever runs a library's own tests works on that library.
    under_test = {_library_of(call.method) for call in calls if _TEST_FILE(call.place)} - {""}
    # Not every trace in an output says where its classes came from.
    own_packages = {_package_of(call.method) for call in calls if not call.is_library}
    for call in calls:
        if call.is_library and (library := _library_of(call.method)):
            call.is_library = library not in under_test and _package_of(call.method) not in own_packages
    return stacks


def _read_call(line: str) -> Call | None:
    frame = _FRAME(line)
    if not frame:
        return None
    method, source = frame["method"].rstrip(), frame["source"]
    is_listed = bool(_library_of(method)) and not is_in_a_sample(method)
    is_library = source == "<generated>" or (is_listed and not _was_built_here(frame["origin"] or ""))
    return Call(frame["call"], method, source if ":" in source else "", is_library)


def _was_built_here(origin: str) -> bool:
    """Logback and Log4j add a class's folder or jar, and its version. A library is a jar that was released."""
    archive = origin.partition(":")[0].rstrip("!/")
    if not origin or archive in ("na", "?", "rt.jar"):
        return False
    return not archive.endswith(".jar") or "SNAPSHOT" in origin or not any(map(str.isdigit, origin))


def _package_of(method: str) -> str:
    return method.rsplit(".", 2)[0]


def _library_of(method: str) -> str:
    if _package_of(method) in _SHARED_ROOTS:
        return _package_of(method)
    parts = method.split(".", 3)
    return next((name for length in (1, 2, 3) if (name := ".".join(parts[:length])) in _LIBRARIES), "")

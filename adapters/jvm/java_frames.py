"""The JVM's frames, and which of them are known to be a library's."""

from __future__ import annotations

import re

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines
from fonn.adapters.shared.stacks import Call, Stack, read_stacks

# Before the class come its loader and module; after the place, the jar that Logback and Log4j add.
_FRAME = Grammar(
    r"(?:\[(?:ERROR|WARNING|INFO)\] )?\s++at (?P<call>(?:[\w.@$ -]*+/(?!0x|\d)){0,2}"
    r"(?P<method>[\w$]++\.[^()]++)\((?P<source>[\w$ .<>-]*+(?::-?\d++)?)\))(?: ~?\[[^\]]*+\])?"
)
_OMITTED = Grammar(r"(?:\[ERROR\] )?\s++\.\.\. \d++ (?:more|common frames omitted)")
ROWS = Grammar(_FRAME, _OMITTED)

_SPRING = (
    "aop batch beans boot cache cglib cloud context core dao data expression http integration jdbc jms kafka messaging "
    "mock orm retry scheduling security test transaction util validation web"
)
_APACHE = "activemq camel catalina commons coyote cxf hc http ibatis kafka logging maven tomcat tools"
_OTHERS = (
    "java javax jakarta jdk sun com.sun kotlin kotlinx scala groovy clojure android androidx com.android dalvik "
    "junit org.junit org.opentest4j org.testng org.hamcrest org.assertj org.mockito net.bytebuddy org.powermock "
    "io.mockk io.kotest org.spockframework org.scalatest org.robolectric io.cucumber io.restassured org.awaitility "
    "org.testcontainers org.gradle worker.org.gradle org.codehaus.groovy org.codehaus.plexus org.codehaus.mojo sbt "
    "org.jetbrains.kotlin com.intellij org.eclipse.aether org.eclipse.jetty org.eclipse.sisu org.aspectj "
    "org.hibernate com.zaxxer.hikari org.h2 org.postgresql com.mysql org.mariadb org.sqlite oracle.jdbc com.mongodb "
    "org.flywaydb liquibase org.jooq io.lettuce redis.clients com.fasterxml.jackson tools.jackson org.yaml.snakeyaml "
    "com.google.common com.google.gson com.google.inject com.google.protobuf io.grpc io.netty io.undertow io.vertx "
    "io.quarkus io.smallrye io.micronaut io.micrometer io.ktor io.reactivex reactor.core reactor.netty akka "
    "org.jboss org.glassfish okhttp3 okio retrofit2 feign org.slf4j ch.qos.logback org.thymeleaf"
)
_LIBRARIES = frozenset(
    (
        *_OTHERS.split(),
        *(f"org.springframework.{name}" for name in _SPRING.split()),
        *(f"org.apache.{name}" for name in _APACHE.split()),
    )
)
_TEST_FILE = re.compile(r"(?!Abstract|Parameterized)\w+(?:Tests?|IT)\.(?:java|kt|scala|groovy):").match


def java_stacks(lines: Lines) -> list[Stack]:
    stacks = read_stacks(lines, _read_call, _OMITTED)
    calls = {call for stack in stacks for call in stack.calls.values() if call.is_library}
    # Whoever runs a library's own tests works on that library.
    under_test = {_library_of(call.method) for call in calls if _TEST_FILE(call.place)}
    if under_test:
        for call in calls:
            call.is_library = _library_of(call.method) not in under_test
    return stacks


def _read_call(line: str) -> Call | None:
    frame = _FRAME(line)
    if not frame:
        return None
    method, source = frame["method"].rstrip(), frame["source"]
    is_generated = source == "<generated>"
    return Call(frame["call"], method, source if ":" in source else "", is_generated or bool(_library_of(method)))


def _library_of(method: str) -> str:
    parts = method.split(".", 3)
    return next((name for length in (1, 2, 3) if (name := ".".join(parts[:length])) in _LIBRARIES), "")

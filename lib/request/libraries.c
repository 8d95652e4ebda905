#include "request/libraries.h"

#include "base/buffer.h"
#include "base/word_lists.h"

// clang-format off
static const char *const packages[] = {
    /* Servers and frameworks. */
    "jakarta.", "org.apache.", "org.springframework.", "org.eclipse.", "org.glassfish.",
    "org.jboss.", "org.wildfly.", "org.xnio.", "io.undertow.", "io.quarkus.", "io.smallrye.",
    "io.micronaut.", "io.helidon.", "io.vertx.", "io.ktor.", "io.dropwizard.", "io.javalin.",
    "com.linecorp.armeria.", "weblogic.", "com.ibm.ws.", "play.", "akka.",
    /* Concurrency and networks. */
    "io.netty.", "io.grpc.", "io.reactivex.", "rx.", "reactor.", "cats.", "zio.", "com.lmax.",
    "org.jctools.", "org.agrona.", "io.aeron.", "okhttp3.", "okio.", "retrofit2.", "feign.",
    "io.github.resilience4j.", "com.netflix.hystrix.", "org.quartz.", "org.bouncycastle.",
    "org.conscrypt.",
    /* Data stores and their clients. */
    "com.zaxxer.", "com.mchange.", "com.alibaba.druid.", "io.agroal.", "org.hibernate.",
    "org.jooq.", "org.mybatis.", "org.jdbi.", "io.r2dbc.", "org.postgresql.", "com.mysql.",
    "org.mariadb.", "oracle.jdbc.", "oracle.net.", "oracle.ucp.", "com.microsoft.sqlserver.",
    "org.h2.", "org.hsqldb.", "org.sqlite.", "com.mongodb.", "org.bson.", "redis.clients.",
    "io.lettuce.", "org.redisson.", "com.datastax.", "com.rabbitmq.", "org.rocksdb.",
    "com.hazelcast.", "org.infinispan.", "org.ehcache.", "net.sf.ehcache.", "org.elasticsearch.",
    "org.opensearch.", "com.amazonaws.", "software.amazon.", "com.azure.", "com.google.api.",
    "com.google.cloud.",
    /* Formats and utilities. */
    "com.fasterxml.", "tools.jackson.", "com.ctc.wstx.", "com.google.common.", "com.google.gson.",
    "com.google.protobuf.", "com.google.inject.", "com.alibaba.fastjson", "org.json.", "org.yaml.",
    "com.esotericsoftware.", "com.github.benmanes.caffeine.", "it.unimi.dsi.", "org.joda.",
    "org.antlr.", "org.thymeleaf.", "freemarker.", "net.jpountz.", "org.xerial.",
    "com.github.luben.",
    /* Logging, agents, bytecode and tests. */
    "org.slf4j.", "ch.qos.logback.", "io.micrometer.", "io.prometheus.", "com.codahale.metrics.",
    "io.opentelemetry.", "datadog.", "com.datadog", "com.newrelic.", "io.pyroscope.", "io.sentry.",
    "one.profiler.", "net.bytebuddy.", "org.objectweb.asm.", "javassist.", "net.sf.cglib.",
    "org.aspectj.", "org.junit.", "org.testng.", "org.mockito.", "org.openjdk.jmh.",
    NULL};
// clang-format on

bool jfrf_is_library_class(const char *class_name)
{
    return jfrf_starts_with_any(class_name, packages);
}

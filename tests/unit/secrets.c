/* The note on passwords in a recording. */
#include "support/reports.h"

#include <criterion/criterion.h>
#include <string.h>
#include <zstd.h>

#define VALUE "made-up-value"

static const char *with_pair(const char *event, const char *key, const char *value)
{
    struct chunk *c = jvm_chunk();
    declare_event(c, event, "key:java.lang.String value:java.lang.String");
    add_event(c, event, FIELDS({"key", v_text(key)}, {"value", v_text(value)}));
    return save_chunks("a.jfr", c);
}

static const char *with_variable(const char *key, const char *value)
{
    return with_pair("jdk.InitialEnvironmentVariable", key, value);
}

static const char *with_arguments(const char *field, const char *arguments)
{
    struct chunk *c = jvm_chunk();
    add_event(c, "jdk.JVMInformation", FIELDS({field, v_text(arguments)}));
    return save_chunks("a.jfr", c);
}

/* `names` is the end of the message, or "" if there must be no note. */
static void expect_names(const char *names, const char *path)
{
    cJSON *report = json_report(path);
    const cJSON *note = json_row(report, "findings", "code", "secrets");
    cr_expect_str_eq(note ? strchr(json_text(note, "message"), ':') + 2 : "", names);
    cJSON_Delete(report);
}

Test(secrets, variables_and_properties_are_named)
{
    expect_names("DB_PASSWORD.", with_variable("DB_PASSWORD", VALUE));
    expect_names("MYSQL_PWD.", with_variable("MYSQL_PWD", VALUE));
    expect_names("DB_URL.", with_variable("DB_URL", "postgres://app:" VALUE "@db/shop"));
    expect_names("DB_URL.", with_variable("DB_URL", "jdbc:x://db?user=a&password=" VALUE));
    expect_names("shop.apiKey.", with_pair("jdk.InitialSystemProperty", "shop.apiKey", VALUE));
}

Test(secrets, arguments_are_named)
{
    expect_names("ssl.keyStorePassword.",
                 with_arguments("jvmArguments", "-Xmx1g -Dssl.keyStorePassword=" VALUE));
    expect_names("--api-key, --password.",
                 with_arguments("javaArguments", "Main --password " VALUE " --api-key=" VALUE));
    expect_names("one without a name.",
                 with_arguments("javaArguments", "Main amqp://app:" VALUE "@queue"));
}

Test(secrets, usual_names_and_harmless_values_are_none)
{
    static const char *const pairs[][2] = {
        {"PWD", "C:\\work"},
        {"OLDPWD", "C:\\work"},
        {"java.security.egd", "file:/dev/./urandom"},
        {"com.sun.management.jmxremote.password.file", "jmx.password"},
        {"GOOGLE_APPLICATION_CREDENTIALS", "/etc/key.json"},
        {"SSH_ASKPASS", "ssh-askpass"},
        {"mask.password", "TRUE"},
        {"DB_PASSWORD", ""},
        {"DB_PASSWORD", "${vault.db}"},
        {"csv.token", ","},
        {"PROXY", "http://proxy:8080/a@b"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        expect_names("", with_variable(pairs[i][0], pairs[i][1]));
    expect_names("",
                 with_arguments("javaArguments", "Main --password --verbose reset password now"));
}

Test(secrets, a_saved_profile_has_the_name_and_not_the_value)
{
    const char *saved = scratch_path("a.jfrp");
    expect_exit(0, "", "-o", saved, with_variable("DB_PASSWORD", VALUE));
    expect_names("DB_PASSWORD.", saved);
    struct bytes bytes = read_file(saved);
    static char plain[1 << 16];
    const size_t size = ZSTD_decompress(plain, sizeof plain, bytes.data, bytes.size);
    cr_assert(!ZSTD_isError(size));
    cr_expect_not_null(memmem(plain, size, "DB_PASSWORD", strlen("DB_PASSWORD")));
    cr_expect_null(memmem(plain, size, VALUE, strlen(VALUE)));
    bytes_free(&bytes);
}

/* A sample's own line passes over well-known libraries, and tells which method it called there. */
#include "support/reports.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <jfrframes.h>
#include <stdio.h>

#define SERVER "org/apache/catalina/Valve.invoke()V:5", "java/lang/Thread.run()V:1"
#define PAY "shop/Checkout.pay()V:31", "shop/Servlet.get()V:7", SERVER
#define BORROW "java/util/Queue.poll()V:2", "com/zaxxer/hikari/Bag.borrow()V:3"

static struct chunk *with_checkouts(struct chunk *c)
{
    add_sample(
        c, (struct sample){FRAMES(BORROW, "com/zaxxer/hikari/Pool.take()V:4", PAY), .times = 4});
    add_sample(c, (struct sample){FRAMES(BORROW, "com/zaxxer/hikari/Pool.take(J)V:9",
                                         "jdk/proxy1/$Proxy3.take()V", PAY)});
    add_sample(c, (struct sample){FRAMES("java/lang/String.trim()V:8", PAY), .times = 3});
    add_sample(c, (struct sample){FRAMES("java/lang/String.trim()V:8", SERVER), .times = 2});
    add_sample(c, (struct sample){FRAMES("org/slf4j/Log.info()V:6", PAY)});
    add_sample(c, (struct sample){FRAMES("java/lang/Thread.run()V:1")});
    return c;
}

static void expect_lines(const char *path, jfrf_options options, jfrf_table table,
                         const char *expected)
{
    jfrf_profile *profile;
    jfrf_error error;
    options.size = sizeof options;
    cr_assert_eq(jfrf_read_path(path, &options, &profile, &error), JFRF_OK);
    char text[512] = "";
    const jfrf_row *row;
    for (size_t i = 0, used = 0; (row = jfrf_profile_row(profile, table, i)); i++)
        used += (size_t)snprintf(text + used, sizeof text - used, "%s%s:%d>%s=%" PRIu64,
                                 i ? " " : "", row->name, row->line, row->callee, row->self.count);
    cr_expect_str_eq(text, expected);
    jfrf_profile_free(profile);
}

Test(own_lines, a_line_has_a_row_for_each_library_method_that_it_called)
{
    const char *path = save_chunks("a.jfr", with_checkouts(jvm_chunk()));
    expect_lines(path, (jfrf_options){0}, JFRF_TABLE_OWN_LINES,
                 "pay:31>Pool.take=5 pay:31>=3 invoke:5>=2 pay:31>Log.info=1");
    expect_lines(path, (jfrf_options){0}, JFRF_TABLE_APPLICATION_LINES,
                 "borrow:3>=5 pay:31>=3 invoke:5>=2 info:6>=1");
}

Test(own_lines, app_decides_even_for_a_library)
{
    const char *path = save_chunks("a.jfr", with_checkouts(jvm_chunk()));
    expect_lines(path, (jfrf_options){.app = ARGS("com.zaxxer.", "shop.Servlet")},
                 JFRF_TABLE_OWN_LINES, "borrow:3>=5 get:7>=4");
}

Test(own_lines, chunks_merge_and_a_saved_profile_gives_the_same)
{
    struct chunk *second = chunk_begin((struct layout){.start_ms = DEFAULT_START_MS + 10000});
    pose_as_hotspot(second, "10 ms");
    add_leaves(second, "java/lang/Object.hashCode()I", 1, 0); /* so its methods have other ids */
    const char *path = save_chunks("a.jfr", with_checkouts(jvm_chunk()), with_checkouts(second));
    const char *saved = scratch_path("a.jfrp"),
               *lines = "pay:31>Pool.take=10 pay:31>=6 invoke:5>=4 pay:31>Log.info=2";
    expect_exit(0, "", "-o", saved, path);
    expect_lines(path, (jfrf_options){0}, JFRF_TABLE_OWN_LINES, lines);
    expect_lines(saved, (jfrf_options){0}, JFRF_TABLE_OWN_LINES, lines);
}

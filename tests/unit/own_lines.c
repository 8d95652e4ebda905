/* A sample's site: the line of the user's own code, the method that it called, and its caller. */
#include "support/reports.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <jfrframes.h>
#include <stdio.h>
#include <string.h>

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
                 JFRF_TABLE_OWN_LINES, "borrow:3>=5 get:7>Checkout.pay=4");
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

static struct chunk *started_with(const char *command)
{
    struct chunk *c = chunk_begin((struct layout){.start_ms = DEFAULT_START_MS});
    add_event(c, "jdk.JVMInformation", FIELDS({"javaArguments", v_text(command)}));
    return c;
}

static struct chunk *later_chunk(void)
{
    return chunk_begin((struct layout){.start_ms = DEFAULT_START_MS + 10000});
}

static struct chunk *with_cache(struct chunk *c)
{
    add_sample(c, (struct sample){FRAMES("net/unheard/Map.find()V:2", "net/unheard/Cache.get()V:3",
                                         "com/shop/db/Rates.load()V:4", SERVER)});
    return c;
}

Test(own_lines, the_main_class_s_package_comes_first_in_every_chunk_and_once_saved)
{
    const char *path = save_chunks("a.jfr", with_cache(started_with("com.shop.web.Main -v")),
                                   with_cache(later_chunk())),
               *saved = scratch_path("a.jfrp");
    expect_exit(0, "", "-o", saved, path);
    expect_lines(path, (jfrf_options){0}, JFRF_TABLE_OWN_LINES, "load:4>Cache.get=2");
    expect_lines(saved, (jfrf_options){0}, JFRF_TABLE_OWN_LINES, "load:4>Cache.get=2");
    expect_lines(path, (jfrf_options){0}, JFRF_TABLE_APPLICATION_LINES, "find:2>=2");
    expect_lines(saved, (jfrf_options){.app = ARGS("net.")}, JFRF_TABLE_OWN_LINES, "find:2>=2");
}

Test(own_lines, a_jar_or_a_library_s_launcher_tells_no_package)
{
    static const char *const commands[] = {"com.shop.jar", "com.shop.d/Main.Jar", "Main",
                                           "org.apache.catalina.startup.Bootstrap start"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        expect_lines(save_chunks("a.jfr", with_cache(started_with(commands[i]))), (jfrf_options){0},
                     JFRF_TABLE_OWN_LINES, "find:2>=1");
}

static const char *shared_helper(unsigned by_get, unsigned by_put)
{
    struct chunk *c = jvm_chunk();
    add_sample(c,
               (struct sample){FRAMES(BORROW, "a/Db.ask()V:4", "a/Db.ask()V:5", "a/Web.get()V:7"),
                               .times = by_get});
    add_sample(c,
               (struct sample){FRAMES(BORROW, "a/Db.ask()V:4", "a/Web.put()V:9"), .times = by_put});
    return save_chunks("a.jfr", c);
}

Test(own_lines, a_line_has_the_caller_that_made_most_of_its_calls)
{
    expect_exit(0, "a.Db.ask:4 > Bag.borrow from Web.get:7 ", shared_helper(300, 200));
    expect_exit(0, "\"Web.put:9\"", "--json", shared_helper(200, 300));
    expect_exit(0, "a.Db.ask:4 > Bag.borrow  ", shared_helper(200, 200));
}

Test(own_lines, the_table_has_a_library_s_lines_only_if_one_leads)
{
    for (unsigned times = 0; times <= 4; times += 4) {
        struct chunk *c = with_checkouts(jvm_chunk());
        add_sample(c, (struct sample){FRAMES(SERVER), .times = 1 + times});
        struct outcome report = run_command(save_chunks("a.jfr", c));
        cr_expect(strstr(report.out, "Checkout.pay:31 > Pool.take"));
        cr_expect_eq(strstr(report.out, "Valve.invoke:5") != NULL, times > 0);
        outcome_free(&report);
    }
}

Test(own_lines, a_frame_type_is_added_up_over_the_callers)
{
    cJSON *report = json_report(shared_helper(3, 2));
    const cJSON *row = json_row(report, "own_lines", "name", "ask");
    cr_expect_eq(cJSON_GetArraySize(json_at(row, "self_by_type")), 1);
    cr_expect_eq(json_int(row, "self_by_type.JIT_COMPILED"), 5);
    cJSON_Delete(report);
}

Test(own_lines, json_has_them_even_if_no_line_calls_a_library)
{
    struct chunk *c = jvm_chunk();
    add_leaves(c, "a/B.run()V:3", 2, 0);
    expect_rows("own_lines", "a.B.run:3=2", save_chunks("a.jfr", c));
}

enum { STACKS = 40, DEPTH = 8, PACKAGES = 40 };

/* Packages 0 and 1 are the main class's, 2 is a library's and 3 the runtime's. */
static int rank_of(unsigned package)
{
    return package < 2 ? 3 : package == 2 ? 1 : package == 3 ? 0 : 2;
}

/* Each stack's lines are its own number, and so it has a row of its own. */
Test(own_lines, random_stacks_have_the_sites_that_their_whole_frames_give)
{
    for (uint64_t seed = 0, random = 1; seed < 20; seed++) {
        struct chunk *c = started_with("shop.Main");
        char expected[STACKS + 1][64] = {""};
        for (int line = 1; line <= STACKS; line++) {
            unsigned packages[DEPTH], methods[DEPTH], own = 0;
            char texts[DEPTH][64];
            const char *frames[DEPTH + 1] = {0};
            for (unsigned i = 0; i < DEPTH; i++) {
                static const char *const known[] = {"shop/a", "shop/b", "org/apache", "java/util"};
                const unsigned package = packages[i] = (unsigned)random_below(
                    &random, random_below(&random, 3) ? 4 + seed % 3 : PACKAGES);
                methods[i] = (unsigned)random_below(&random, 2);
                char other[16];
                snprintf(other, sizeof other, "net/p%u", package);
                snprintf(texts[i], sizeof texts[i], "%s/C%u.m%u()V:%d",
                         package < 4 ? known[package] : other, package, methods[i], line);
                frames[i] = texts[i];
                own = rank_of(package) > rank_of(packages[own]) ? i : own;
            }
            if (rank_of(packages[own]) < 2)
                continue;
            char callee[16] = "", caller[16] = "";
            for (unsigned i = 0; i < own; i++)
                if (rank_of(packages[i]))
                    snprintf(callee, sizeof callee, "C%u.m%u", packages[i] % 100, methods[i] % 2);
            for (unsigned i = DEPTH - 1; i > own; i--)
                if (rank_of(packages[i]) == rank_of(packages[own]) &&
                    strcmp(texts[i], texts[own]) != 0)
                    snprintf(caller, sizeof caller, "C%u.m%u:%d", packages[i] % 100, methods[i] % 2,
                             line % 100);
            snprintf(expected[line], sizeof expected[line], "C%u.m%u>%s<%s", packages[own],
                     methods[own], callee, caller);
            add_sample(c, (struct sample){frames, .times = 1});
        }
        jfrf_profile *profile;
        jfrf_error error;
        cr_assert_eq(jfrf_read_path(save_chunks("a.jfr", c), NULL, &profile, &error), JFRF_OK);
        const jfrf_row *row;
        for (size_t i = 0; (row = jfrf_profile_row(profile, JFRF_TABLE_OWN_LINES, i)); i++) {
            char found[64];
            snprintf(found, sizeof found, "%s.%s>%s<%s", strrchr(row->class_name, '.') + 1,
                     row->name, row->callee, row->caller);
            cr_expect_str_eq(found, expected[row->line]);
            *expected[row->line] = '\0';
        }
        for (int line = 1; line <= STACKS; line++)
            cr_expect_str_empty(expected[line]);
        jfrf_profile_free(profile);
    }
}

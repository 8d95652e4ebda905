/* The option `omit_lines`. What it must leave alone is also checked in shared_stacks.c. */
#include "support/inputs.h"
#include "support/outputs.h"

#include <criterion/criterion.h>
#include <stdio.h>

enum { TYPES = 20 };

/* Each of two methods is a leaf in many types, and in two lines of each. */
static jfrf_profile *read_many_types(jfrf_options options)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    for (unsigned i = 0; i < 4 * TYPES; i++) {
        char leaf[48];
        snprintf(leaf, sizeof leaf, "A.%c()V:%u[Tier %u]", "fg"[i % 2], 1 + i / 2 % 2, i / 4);
        add_sample(c, (struct sample){FRAMES(leaf, "A.main()V:9[Interpreted]")});
    }
    add_sample(c, (struct sample){FRAMES("A.f()V:3[Kernel]", "A.main()V:9[Interpreted]")});
    struct bytes file = {0};
    chunk_end(c, &file);
    jfrf_reader *reader = new_reader(options);
    cr_assert_eq(jfrf_reader_add_buffer(reader, "types", file.data, file.size, NULL), JFRF_OK);
    bytes_free(&file);
    return finish_reader(reader);
}

static jfrf_status write_lines(const jfrf_profile *profile, struct bytes *out)
{
    jfrf_output output = {sizeof output, append_output, out, JFRF_FORMAT_COLLAPSED, .lines = true};
    return jfrf_profile_write(profile, &output, NULL);
}

Test(omit_lines, no_output_changes_however_many_types_there_are)
{
    const jfrf_format formats[] = {JFRF_FORMAT_COLLAPSED, JFRF_FORMAT_JSON, JFRF_FORMAT_HTML};
    for (jfrf_grouping by = JFRF_BY_METHOD; by <= JFRF_BY_PACKAGE; by++) {
        jfrf_options options = {.by = by, .detail = JFRF_DETAIL_STACKS};
        jfrf_profile *with = read_many_types(options);
        options.omit_lines = true;
        jfrf_profile *without = read_many_types(options);
        for (size_t i = 0; i < COUNT_OF(formats); i++)
            cr_expect(strcmp(output_text(without, formats[i]), output_text(with, formats[i])) == 0,
                      "grouping %d, format %d", by, formats[i]);
        const char *stacks = output_text(without, JFRF_FORMAT_COLLAPSED);
        cr_expect(strstr(stacks, ";A.f_[k] 1\n") && strstr(stacks, ";A.g 40\n"), "%s", stacks);
        jfrf_profile_free(with);
        jfrf_profile_free(without);
    }
}

Test(omit_lines, what_needs_lines_is_refused)
{
    jfrf_profile *profile =
        read_many_types((jfrf_options){.detail = JFRF_DETAIL_STACKS, .omit_lines = true});
    struct bytes out = {0};
    cr_expect_eq(write_lines(profile, &out), JFRF_INVALID_ARGUMENT);
    cr_expect_eq(out.size, 0);
    jfrf_inspection *inspection;
    jfrf_error error;
    cr_assert_eq(jfrf_inspection_new(profile, "A.f", 0, &inspection, &error),
                 JFRF_INVALID_ARGUMENT);
    cr_expect(strstr(error.message, "omit_lines"), "%s", error.message);
    jfrf_profile_free(profile);
}

Test(omit_lines, more_detail_keeps_them)
{
    jfrf_profile *profile =
        read_many_types((jfrf_options){.detail = JFRF_DETAIL_THREADS, .omit_lines = true});
    struct bytes out = {0};
    cr_assert_eq(write_lines(profile, &out), JFRF_OK);
    cr_expect(strstr((char *)out.data, "A.main:9_[0];A.g:2 20\n"), "%s", out.data);
    bytes_free(&out);
    jfrf_profile_free(profile);
}

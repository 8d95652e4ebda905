/* Zips, by their directories and by their local headers. */
#include "input/zip_directory.h"
#include "support/files.h"
#include "support/inputs.h"

#include <criterion/criterion.h>
#include <jfrframes.h>

static struct zip_style style_number(unsigned n)
{
    return (struct zip_style){n & 1, n & 2, n / 4};
}

enum { STYLES = 12 };

Test(zips, every_style_of_entry_is_read_but_on_a_pipe_a_stored_one_needs_its_size)
{
    struct bytes a = recording_of(3), b = recording_of(20000);
    for (unsigned n = 0; n < STYLES; n++) {
        struct zip_style style = style_number(n);
        struct bytes zip =
            ZIP({"d/", .style = style}, {"d/a.jfr", a, .style = style}, {"b.jfr", .content = b});
        expect_file(zip, .samples = 20003, .inputs = 2);
        if (style.stored && style.descriptor)
            expect_pipe(zip, .status = 3, .samples = 20000, .says = "name the file");
        else
            expect_pipe(zip, .samples = 20003, .inputs = 2);
    }
}

Test(zips, recordings_are_found_among_other_files_whatever_their_names_and_packing)
{
    expect_input(ZIP({"notes.txt", .content = text_bytes("hello")},
                     {"F", .content = text_bytes("F")}, {"unnamed", .content = recording_of(1)},
                     {"log.gz", .content = packed_by(put_gzip, text_bytes("a log"))},
                     {"__MACOSX/._a.jfr", .content = text_bytes("resources")},
                     {"a.jfr.zst", .content = packed_by(put_zstd, recording_of(2))},
                     {"heap.hprof", .content = text_bytes("JAVA PROFILE 1.0.2"), .wrong_crc = true},
                     {"inner.zip", .content = ZIP({"b.jfr", .content = recording_of(4)})}),
                 .samples = 7, .inputs = 3);
}

Test(zips, one_without_recordings_is_refused)
{
    expect_input(ZIP({0}), .status = 1, .says = "it is empty");
    expect_input(ZIP({"a.txt", .content = text_bytes("hello")}), .status = 1,
                 .says = "no JFR recording in it");
    expect_input(ZIP({"a", recording_of(1), .encrypted = true}), .status = 1, .says = "encrypted");
}

Test(zips, a_bad_member_fails_alone)
{
    struct bytes a = recording_of(3);
    struct zip_member good = {"b.jfr", .content = recording_of(4)};
    for (unsigned n = 0; n < STYLES; n += 2) {
        struct zip_style style = style_number(n);
        expect_input(ZIP({"a.jfr", a, style, .encrypted = true}, good), .status = 3, .samples = 4,
                     .says = "/a.jfr: the zip entry is encrypted");
        expect_input(ZIP({"a.jfr", a, style, .method = 12}, good), .status = 3, .samples = 4,
                     .says = "method 12");
        expect_input(ZIP({"a", a, style, .wrong_crc = true}, good), .status = 3, .samples = 7,
                     .says = "/a: the zip data is damaged: the entry's checksum is wrong");
        struct bytes zip = ZIP({"a.jfr", a, .style = style}, good);
        expect_input(overwritten(zip, style.zip64 ? 55 : 35, 8, 0xFF), .status = 3, .samples = 4,
                     .says = "/a.jfr: the zip data is damaged");
    }
    expect_input(ZIP({"secret.txt", a, .encrypted = true}, good), .samples = 4,
                 .says = "encrypted");
}

Test(zips, an_entry_must_be_of_its_stated_size)
{
    enum { SIZE_AT = 22 }; /* in a local header, which is all that a pipe goes by */
    struct bytes zip = ZIP({"a.jfr", .content = recording_of(3)});
    expect_pipe(overwritten(zip, SIZE_AT, 1, zip.data[SIZE_AT] ^ 1), .status = 3, .samples = 3,
                .says = "not of its stated size");
}

Test(zips, reading_goes_on_after_a_ruined_local_header)
{
    struct zip_member first = {"a.jfr", recording_of(1), .style.stored = true};
    struct bytes zip =
        ZIP(first, {"b.jfr", .content = recording_of(2)}, {"c.jfr", .content = recording_of(4)});
    expect_input(overwritten(zip, 35 + first.content.size, 4, 0), .status = 3, .samples = 5,
                 .says = "header is ruined");
}

Test(zips, a_cut_one_is_read_by_its_local_headers)
{
    struct bytes zip =
        ZIP({"a.jfr", .content = recording_of(3)}, {"log", recording_of(4), .style.stored = true});
    expect_input(head_of(zip, zip.size - 10), .status = 3, .samples = 7,
                 .says = "zip data is cut short");

    zip = ZIP({"a.jfr", .content = recording_of(3)},
              {"log", overwritten(recording_of(4), 0, 4, 'x'), .style.stored = true});
    expect_input(head_of(zip, zip.size - 500), .status = 3, .samples = 3,
                 .says = "zip data is cut short");
}

Test(zips, nothing_is_lost_when_one_is_joined_to_other_input)
{
    struct bytes zip = ZIP({"a.jfr", .content = recording_of(1)});
    expect_input(JOIN(zip, ZIP({"b.jfr", .content = recording_of(2)})), .samples = 3, .inputs = 2);
    expect_input(JOIN(zip, recording_of(4)), .samples = 5, .inputs = 2);
}

Test(zips, overlapping_entries_are_unpacked_once)
{
    expect_file(ZIP({"a.jfr", recording_of(3), .aliases = 500}), .status = 3, .samples = 3,
                .says = "overlaps another");
}

Test(zips, a_buffer_is_read_by_its_directory)
{
    struct bytes zip = ZIP({"a.jfr", recording_of(3), .style = {true, false, SIGNED_DESCRIPTOR}});
    jfrf_profile *profile;
    jfrf_error error;
    cr_assert_eq(jfrf_read_buffer(zip.data, zip.size, NULL, &profile, &error), JFRF_OK, "%s",
                 error.message);
    cr_expect_not(jfrf_profile_summary(profile)->is_partial);
    jfrf_profile_free(profile);
}

Test(zips, entries_are_listed_and_extracted_after_a_prefix)
{
    struct bytes content = recording_of(20000);
    struct jfrf_context context;
    jfrf_context_init(&context, NULL, 0);
    struct jfrf_buffer out = {.context = &context};
    for (unsigned n = 0; n < STYLES; n++) {
        struct zip_style style = style_number(n);
        struct bytes jmod =
            JOIN(text_bytes("JM\1\1"),
                 ZIP({"A.class", content, .style = style}, {"empty", .style = style},
                     {"B.class", content, style, .wrong_crc = true}));
        struct jfrf_seekable source = {.bytes = jmod.data, .size = jmod.size};
        struct jfrf_zip zip;
        cr_assert_eq(jfrf_zip_open(&zip, &context, &source, NULL), JFRF_OK, "style %u", n);
        cr_assert_eq(zip.entries.count, 3);
        struct jfrf_zip_entry *entries = zip.entries.items;
        cr_expect_str_eq(entries[0].name, "A.class");
        cr_expect_eq(jfrf_zip_extract(&zip, &entries[0], &out, NULL), JFRF_OK);
        cr_expect(out.count == content.size && memcmp(out.items, content.data, out.count) == 0);
        cr_expect_eq(jfrf_zip_extract(&zip, &entries[1], &out, NULL), JFRF_OK);
        cr_expect_eq(out.count, 0);
        cr_expect_eq(jfrf_zip_extract(&zip, &entries[2], &out, NULL), JFRF_CORRUPT);

        entries[0].size = 10;
        cr_expect_eq(jfrf_zip_extract(&zip, &entries[0], &out, NULL), JFRF_CORRUPT);
        cr_expect_lt(out.count, content.size / 2, "it stops soon after the stated size");
        jfrf_zip_release(&zip);
    }
    jfrf_buffer_release(&out);
}

/* A wrong call gives a status or an empty answer, and leaves its object usable. */
#include "support/files.h"
#include "support/inputs.h"
#include "support/outputs.h"

#include <criterion/criterion.h>

#define refused(call) cr_expect_eq(call, JFRF_INVALID_ARGUMENT, "%s", #call)

static const jfrf_sample sample = {.size = sizeof sample};
static jfrf_profile *profile;

Test(wrong_calls, a_null_reader_follower_or_watcher)
{
    refused(jfrf_read_path(NULL, NULL, &profile, NULL));
    refused(jfrf_read_path(SAMPLE_PATH("orders.jfr"), NULL, NULL, NULL));
    refused(jfrf_read_buffer(NULL, 1, NULL, &profile, NULL));
    refused(jfrf_reader_new(NULL, NULL, NULL));
    refused(jfrf_reader_add_path(NULL, "a", NULL));
    refused(jfrf_reader_add_buffer(NULL, "a", "", 0, NULL));
    refused(jfrf_reader_add_fd(NULL, "a", 0, NULL));
    refused(jfrf_reader_add_stream(NULL, "a", NULL, NULL, NULL));
    refused(jfrf_reader_add_sample(NULL, &sample, NULL));
    refused(jfrf_reader_begin(NULL, "a", NULL));
    refused(jfrf_reader_push(NULL, "", 0, NULL));
    refused(jfrf_reader_end(NULL, NULL));
    refused(jfrf_reader_finish(NULL, &profile, NULL));
    jfrf_reader_cancel(NULL);
    jfrf_reader_free(NULL);

    jfrf_follower *follower;
    refused(jfrf_follower_new(NULL, NULL, &follower, NULL));
    refused(jfrf_follower_new(".", NULL, NULL, NULL));
    refused(jfrf_follower_poll(NULL, NULL));
    refused(jfrf_follower_snapshot(NULL, &profile, NULL));
    cr_expect_null(jfrf_follower_folder(NULL, NULL));
    jfrf_follower_free(NULL);

    jfrf_watcher *watcher;
    refused(jfrf_watcher_new(NULL, NULL, &watcher, NULL));
    refused(jfrf_watcher_new(".", NULL, NULL, NULL));
    refused(jfrf_watcher_poll(NULL, NULL));
    refused(jfrf_watcher_write(NULL, NULL, NULL));
    cr_expect_null(jfrf_watcher_jvm(NULL, 0));
    jfrf_watcher_free(NULL);
}

Test(wrong_calls, a_null_profile_or_what_comes_of_one)
{
    cr_expect(!jfrf_profile_summary(NULL) && !jfrf_profile_frame_type(NULL, 0));
    cr_expect(!jfrf_profile_row(NULL, JFRF_TABLE_METHODS, 0) && !jfrf_profile_bucket(NULL, 0));
    cr_expect(!jfrf_profile_sampler(NULL, 0) && !jfrf_profile_event_count(NULL, 0));
    cr_expect(!jfrf_profile_input(NULL, 0) && !jfrf_profile_chunk(NULL, 0));
    cr_expect(!jfrf_profile_warning(NULL, 0) && !jfrf_findings_at(NULL, 0));
    cr_expect(!jfrf_diff_matters(NULL) && !jfrf_diff_frame_type(NULL, 0));
    cr_expect(!jfrf_diff_row(NULL, 0) && !jfrf_diff_tier_change(NULL, 0));
    cr_expect(!jfrf_diff_new_finding(NULL, 0) && !jfrf_diff_gone_finding(NULL, 0));

    jfrf_findings *findings;
    jfrf_diff *diff;
    jfrf_verdict verdict = {.size = sizeof verdict};
    jfrf_output output = {sizeof output, .write = append_output};
    refused(jfrf_findings_new(NULL, &findings, NULL));
    refused(jfrf_diff_new(NULL, NULL, &diff, NULL));
    refused(jfrf_condition_check(NULL, false, NULL));
    refused(jfrf_condition_judge(NULL, NULL, NULL, &verdict, NULL));
    refused(jfrf_profile_write(NULL, &output, NULL));
    refused(jfrf_profile_write_info(NULL, &output, NULL));
    refused(jfrf_chunk_write_events(NULL, &output, NULL));
    refused(jfrf_diff_write(NULL, &output, NULL));
    cr_expect_not(jfrf_write_to_stream(NULL, "a", 1));
    jfrf_findings_free(NULL);
    jfrf_diff_free(NULL);
    jfrf_profile_free(NULL);
}

static void expect_nothing_in(const jfrf_record *record)
{
    cr_expect_null(jfrf_record_type(record));
    refused(jfrf_record_get(record, "", &(jfrf_record){0}));
    refused(jfrf_record_length(record, "", &(size_t){0}));
    refused(jfrf_record_boolean(record, "", &(bool){0}));
    refused(jfrf_record_integer(record, "", &(int64_t){0}));
    refused(jfrf_record_nanoseconds(record, "", &(int64_t){0}));
    refused(jfrf_record_real(record, "", &(double){0}));
    refused(jfrf_record_bytes(record, "", &(double){0}));
    refused(jfrf_record_text(record, "", &(const char *){0}, NULL));
}

Test(wrong_calls, a_null_chunk_record_or_type)
{
    jfrf_record record;
    refused(jfrf_chunk_next_event(NULL, &record));
    cr_expect(!jfrf_chunk_describe(NULL) && !jfrf_chunk_type(NULL, 0));
    cr_expect(!jfrf_type_name(NULL) && !jfrf_type_is_event(NULL) && !jfrf_type_field_name(NULL, 0));
    cr_expect(!jfrf_type_field_type(NULL, 0) && !jfrf_type_field_is_array(NULL, 0));
    expect_nothing_in(NULL);
    expect_nothing_in(&record);

    const jfrf_frame_type *type;
    refused(jfrf_frame_types_new(0, NULL, NULL));
    refused(jfrf_frame_types_lookup(NULL, "Native", &type));
    jfrf_frame_types_free(NULL);
    cr_expect_str_eq(jfrf_frame_type_id(NULL), "UNKNOWN");
    cr_expect(jfrf_frame_type_name(NULL) && jfrf_frame_type_is_unknown(NULL));
    cr_expect(jfrf_frame_type_kind(NULL) == JFRF_UNKNOWN && jfrf_frame_type_equal(NULL, NULL));
    cr_expect_eq(jfrf_frame_type_hash(NULL),
                 jfrf_frame_type_hash(jfrf_frame_type_of_kind(JFRF_UNKNOWN)));
}

static void expect_no_input_is_taken(jfrf_reader *reader)
{
    jfrf_profile *early;
    refused(jfrf_reader_add_path(reader, "a", NULL));
    refused(jfrf_reader_add_buffer(reader, "a", "", 0, NULL));
    refused(jfrf_reader_add_fd(reader, "a", 0, NULL));
    refused(jfrf_reader_add_sample(reader, &sample, NULL));
    refused(jfrf_reader_begin(reader, "a", NULL));
    refused(jfrf_reader_finish(reader, &early, NULL));
}

static void expect_no_push_is_taken(jfrf_reader *reader)
{
    refused(jfrf_reader_push(reader, "a", 1, NULL));
    refused(jfrf_reader_end(reader, NULL));
}

Test(wrong_calls, bad_arguments_and_a_wrong_order_leave_the_reader_usable)
{
    struct bytes input = recording_of(3);
    jfrf_reader *reader = new_reader((jfrf_options){0});
    expect_no_push_is_taken(reader);
    refused(jfrf_reader_add_path(reader, NULL, NULL));
    refused(jfrf_reader_add_buffer(reader, NULL, "", 0, NULL));
    refused(jfrf_reader_add_fd(reader, "a", -1, NULL));
    refused(jfrf_reader_add_stream(reader, "a", NULL, NULL, NULL));
    refused(jfrf_reader_add_sample(reader, NULL, NULL));
    refused(jfrf_reader_begin(reader, NULL, NULL));
    refused(jfrf_reader_finish(reader, NULL, NULL));

    cr_assert_eq(jfrf_reader_begin(reader, "in", NULL), JFRF_OK);
    expect_no_input_is_taken(reader);
    refused(jfrf_reader_push(reader, NULL, 1, NULL));
    cr_assert(!jfrf_reader_push(reader, input.data, input.size, NULL));
    cr_assert(!jfrf_reader_end(reader, NULL) && !jfrf_reader_finish(reader, &profile, NULL));
    cr_expect_eq(jfrf_profile_summary(profile)->samples.count, 3);
    expect_no_input_is_taken(reader);
    expect_no_push_is_taken(reader);
    jfrf_reader_cancel(reader);
    jfrf_reader_free(reader);

    jfrf_output output = {sizeof output, append_output, .format = JFRF_FORMAT_COLLAPSED};
    refused(jfrf_profile_write(profile, &output, NULL)); /* it has no stacks */
    refused(jfrf_profile_write_info(profile, &output, NULL));
    output.format = (jfrf_format)99; /* NOLINT(clang-analyzer-optin.core.EnumCastOutOfRange) */
    refused(jfrf_profile_write(profile, &output, NULL));
    refused(jfrf_profile_write(profile, NULL, NULL));
    refused(jfrf_profile_write_info(profile, NULL, NULL));
    refused(jfrf_findings_new(profile, NULL, NULL));
    refused(jfrf_diff_new(profile, profile, NULL, NULL));
    cr_expect_null(jfrf_profile_row(profile, (jfrf_table)99, 0));
    jfrf_profile_free(profile);
}

static bool call_back_in(void *user, jfrf_chunk_view *chunk)
{
    jfrf_reader *reader = *(jfrf_reader **)user;
    expect_no_input_is_taken(reader);
    expect_no_push_is_taken(reader);
    refused(jfrf_chunk_next_event(chunk, NULL));
    refused(jfrf_chunk_write_events(chunk, NULL, NULL));
    jfrf_reader_free(reader);
    return true;
}

Test(wrong_calls, a_callback_cannot_use_its_reader_and_freeing_it_only_cancels)
{
    struct bytes input = recording_of(3);
    jfrf_reader *reader;
    reader = new_reader((jfrf_options){.user = &reader, .on_chunk = call_back_in});
    jfrf_reader_add_buffer(reader, "in", input.data, input.size, NULL);
    cr_expect_eq(jfrf_reader_finish(reader, &profile, NULL), JFRF_CANCELLED);
    jfrf_reader_free(reader);
}

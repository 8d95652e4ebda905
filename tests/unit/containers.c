/* gzip, zstd and LZ4, and the unpacker that runs every codec. */
#include "input/unpacker.h"
#include "support/files.h"
#include "support/inputs.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    void (*put)(struct bytes *, struct bytes);
    size_t checksum_from_end;
    const char *damaged, *cut;
} packers[] = {
    {put_gzip, 8, "the gzip data is damaged", "the gzip data is cut short"},
    {put_zstd, 4, "the zstd data is damaged", "the zstd data is cut short"},
    {put_lz4, 4, "the LZ4 data is damaged", "the LZ4 data is cut short"},
};

#define EACH_PACKER(i) for (size_t i = 0; (i) < COUNT_OF(packers); (i)++)

Test(containers, each_is_told_by_its_content)
{
    struct bytes plain = JOIN(recording_of(30000), recording_of(2));
    expect_input(plain, .samples = 30002);
    EACH_PACKER(i)
    expect_input(packed_by(packers[i].put, plain), .samples = 30002);
}

Test(containers, members_of_any_kind_join_into_one_input_even_within_a_chunk)
{
    struct bytes whole = recording_of(5), rest = {whole.data + 100, whole.size - 100, 0};
    EACH_PACKER(i)
    {
        EACH_PACKER(j)
        {
            struct bytes first = packed_by(packers[i].put, head_of(whole, 100));
            expect_input(JOIN(first, packed_by(packers[j].put, rest)), .samples = 5, .inputs = 1);
        }
    }
}

Test(containers, padding_and_skippable_frames_are_passed_over)
{
    struct bytes skippable = {(uint8_t[]){0x50, 0x2A, 0x4D, 0x18, 1, 0, 0, 0, 'x'}, 9, 0};
    struct bytes zeros = {(uint8_t[512]){0}, 512, 0};
    expect_input(JOIN(skippable, packed_by(put_lz4, recording_of(3)), zeros), .samples = 3);
}

Test(containers, a_wrong_checksum_is_damage)
{
    EACH_PACKER(i)
    {
        struct bytes packed = packed_by(packers[i].put, recording_of(3));
        packed.data[packed.size - packers[i].checksum_from_end] ^= 1;
        expect_input(packed, .status = 3, .samples = 3, .says = packers[i].damaged);
    }
}

Test(containers, a_cut_member_leaves_those_before_it)
{
    EACH_PACKER(i)
    {
        struct bytes first = packed_by(packers[i].put, recording_of(3));
        struct bytes cut = head_of(packed_by(packers[i].put, recording_of(4)), 30);
        expect_input(JOIN(first, cut), .status = 3, .samples = 3, .says = packers[i].cut);
        expect_input(cut, .status = 1, .says = packers[i].cut);
    }
}

Test(containers, they_nest_four_deep_and_no_more)
{
    struct bytes packed = ZIP({"a", .content = recording_of(3)});
    EACH_PACKER(i)
    packed = packed_by(packers[i].put, packed);
    expect_input(packed, .samples = 3);
    expect_input(packed_by(put_gzip, packed), .status = 1, .says = "packed more than 4 times");
}

Test(containers, expansion_past_the_limit_is_refused_until_the_limit_is_raised)
{
    enum { BLOCK = 1 << 20, BLOCKS = 270 };
    struct bytes zeros = kept((struct bytes){calloc(BLOCK, 1), BLOCK, BLOCK});
    struct bytes frame = packed_by(put_zstd, zeros), bomb = {0};
    put_zstd(&bomb, recording_of(3));
    for (int i = 0; i < BLOCKS; i++)
        put_bytes(&bomb, frame.data, frame.size);
    put_zstd(&bomb, recording_of(4));
    expect_file(bomb, .status = 3, .samples = 3, .says = "raise it with --limit expansion=N");
    expect_file(bomb, .status = 3, .samples = 7, .says = "lost 283,115,520 bytes",
                .option = "--limit=expansion=1M");

    struct bytes half = head_of(bomb, bomb.size / 2);
    expect_file(ZIP({"a", .content = half}, {"b", .content = half}, {"c", .content = half}),
                .status = 3, .samples = 6, .says = "--limit expansion=N");
    bytes_free(&bomb);
}

/* A sink that takes a few bytes at a time, and writes down all that it is told. */
struct transcript {
    uint8_t space[7];
    struct bytes text;
};

static uint8_t *give_space(void *user, size_t *size)
{
    struct transcript *t = user;
    *size = sizeof t->space;
    return t->space;
}

static void note_bytes(void *user, size_t size)
{
    struct transcript *t = user;
    put_bytes(&t->text, t->space, size);
}

static void note_name(void *user, const char *name)
{
    put_bytes(&((struct transcript *)user)->text, name, strlen(name));
}

static void note_end(void *user)
{
    note_name(user, ";");
}

static void note_problem(void *user, const jfrf_error *error, size_t levels_up)
{
    (void)levels_up;
    note_name(user, error->message);
}

Test(containers, the_size_of_the_pieces_that_arrive_makes_no_difference)
{
    struct bytes text = text_bytes("one one one one one one");
    struct bytes input = ZIP(
        {"a=", text, .style = {.descriptor = BARE_DESCRIPTOR}},
        {"b=", packed_by(put_lz4, text), .style = {.stored = true, .zip64 = true}},
        {"c=", .style = {.stored = true, .descriptor = SIGNED_DESCRIPTOR}},
        {"d=", JOIN(packed_by(put_zstd, text_bytes("t")), packed_by(put_gzip, text_bytes("wo"))),
         .style = {.zip64 = true, .descriptor = SIGNED_DESCRIPTOR}});
    for (size_t piece = 1; piece < 50; piece++) {
        struct transcript t = {0};
        struct jfrf_byte_sink sink = {&t,        give_space, note_bytes,
                                      note_name, note_end,   note_problem};
        struct jfrf_context context;
        struct jfrf_unpacker unpacker;
        jfrf_context_init(&context, NULL, 0);
        jfrf_unpacker_init(&unpacker, &context, &sink);
        for (size_t at = 0; at < input.size; at += piece)
            jfrf_unpacker_push(&unpacker, input.data + at, JFRF_MIN(piece, input.size - at));
        jfrf_unpacker_finish(&unpacker);
        jfrf_unpacker_release(&unpacker);
        cr_expect_str_eq((char *)t.text.data,
                         "a=one one one one one one;b=one one one one one one;c=;d=two;",
                         "in pieces of %zu: %s", piece, (char *)t.text.data);
        bytes_free(&t.text);
    }
}

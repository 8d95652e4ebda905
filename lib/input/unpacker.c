#include "input/unpacker.h"

#include "base/cursor.h"

#include <string.h>

enum {
    STAGE_SIZE = 128 << 10,
    DEEPEST = 4,                /* containers within containers */
    FREE_EXPANSION = 256 << 20, /* small inputs may grow at any rate */
};

static const struct jfrf_codec *const codecs[] = {&jfrf_zstd_codec, &jfrf_gzip_codec,
                                                  &jfrf_lz4_codec, &jfrf_zip_codec};

void jfrf_unpacker_init(struct jfrf_unpacker *u, struct jfrf_context *context,
                        const struct jfrf_byte_sink *sink)
{
    *u = (struct jfrf_unpacker){.context = context, .sink = sink, .outermost = u};
}

static void close_codec(struct jfrf_unpacker *u)
{
    if (u->codec_state)
        u->codec->close(u->context, u->codec_state);
    u->codec_state = NULL;
}

void jfrf_unpacker_release(struct jfrf_unpacker *u)
{
    if (u->inner)
        jfrf_unpacker_release(u->inner);
    close_codec(u);
    jfrf_free(u->context, u->inner);
    jfrf_free(u->context, u->staged);
}

static size_t open_members(const struct jfrf_unpacker *u)
{
    size_t count = 0;
    for (; u; u = u->inner)
        count += u->is_in_member;
    return count;
}

static void give_up(struct jfrf_unpacker *u, const jfrf_error *error)
{
    u->state = JFRF_GIVEN_UP;
    if (error)
        u->sink->problem(u->sink->user, error, open_members(u));
}

static void end_member(struct jfrf_unpacker *u)
{
    if (u->inner)
        jfrf_unpacker_finish(u->inner);
    if (u->is_in_member)
        u->sink->end_member(u->sink->user);
    u->is_in_member = false;
}

static const struct jfrf_codec *codec_for(const uint8_t *bytes, size_t size)
{
    struct jfrf_cursor c = jfrf_cursor_over(bytes, size);
    uint32_t magic = (uint32_t)jfrf_cursor_little_endian(&c, JFRF_CODEC_MAGIC_SIZE);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
    for (size_t i = 0; i < JFRF_COUNT(codecs); i++)
        if (codecs[i]->matches(magic))
            return codecs[i];
    return NULL;
}

static void open_codec(struct jfrf_unpacker *u, const struct jfrf_codec *codec)
{
    jfrf_error error;
    if (u->depth == DEEPEST) {
        jfrf_fail(&error, JFRF_UNSUPPORTED, "it is packed more than %d times over; unpack it first",
                  DEEPEST);
        give_up(u, &error);
        return;
    }
    if (!u->inner && (u->inner = jfrf_allocate(u->context, 1, sizeof *u->inner))) {
        jfrf_unpacker_init(u->inner, u->context, u->sink);
        u->inner->outermost = u->outermost;
        u->inner->depth = u->depth + 1;
    }
    u->codec = codec;
    u->codec_state = u->inner ? codec->open(u->context) : NULL;
    u->state = u->codec_state ? JFRF_PACKED : JFRF_GIVEN_UP;
    u->has_unpacked = true;
    if (!u->codec_state)
        jfrf_context_stop(u->context, JFRF_OUT_OF_MEMORY);
}

static bool expands_too_much(struct jfrf_unpacker *u, size_t unpacked)
{
    struct jfrf_unpacker *outermost = u->outermost;
    outermost->unpacked_total += unpacked;
    if (outermost->unpacked_total < FREE_EXPANSION ||
        outermost->unpacked_total / outermost->packed_total <
            u->context->limits[JFRF_LIMIT_EXPANSION])
        return false;
    jfrf_error error;
    jfrf_fail_limit(&error, u->context->limits, JFRF_LIMIT_EXPANSION);
    give_up(outermost, &error);
    return true;
}

static bool is_unpacking(const struct jfrf_unpacker *u)
{
    return u->state == JFRF_PACKED && u->outermost->state != JFRF_GIVEN_UP &&
           !jfrf_stopped(u->context);
}

static void follow_step(struct jfrf_unpacker *u, enum jfrf_codec_step step, struct jfrf_flow *flow)
{
    if ((step == JFRF_CODEC_FAILS || step == JFRF_MEMBER_FAILS) &&
        flow->error.status == JFRF_CORRUPT)
        jfrf_fail(&flow->error, JFRF_CORRUPT, "the %s data is damaged: %s", u->codec->name,
                  flow->error.message);
    switch (step) {
    case JFRF_CODEC_GOES_ON:
        break;
    case JFRF_CODEC_ENDS:
        close_codec(u);
        u->state = JFRF_SNIFFING; /* another may follow, of any kind */
        break;
    case JFRF_CODEC_FAILS:
        if (flow->error.status == JFRF_CORRUPT && u->codec != &jfrf_zip_entry_codec)
            jfrf_fail(&flow->error, JFRF_CORRUPT, "%s; anything after that is lost",
                      flow->error.message);
        give_up(u, &flow->error);
        break;
    case JFRF_MEMBER_BEGINS:
        end_member(u);
        u->sink->begin_member(u->sink->user, flow->member);
        u->is_in_member = true;
        break;
    case JFRF_MEMBER_FAILS:
        u->sink->problem(u->sink->user, &flow->error, open_members(u->inner));
        end_member(u);
        break;
    case JFRF_MEMBER_ENDS:
        end_member(u);
        break;
    }
}

/* Runs the codec until it needs more input or ends, and returns how far it read. */
static const uint8_t *unpack(struct jfrf_unpacker *u, const uint8_t *pos, const uint8_t *end)
{
    struct jfrf_flow flow = {.in = pos, .in_end = end};
    for (bool may_go_on = true; may_go_on && is_unpacking(u);) {
        uint8_t discarded[16 << 10]; /* an archive's unwanted members must still be passed */
        size_t room;
        uint8_t *space = jfrf_unpacker_space(u->inner, &room);
        if (!space && !u->codec->is_archive) {
            give_up(u, NULL);
            break;
        }
        uint8_t *out = flow.out = space ? space : discarded;
        flow.out_end = out + (space ? room : sizeof discarded);
        enum jfrf_codec_step step = u->codec->step(u->codec_state, &flow);
        may_go_on = step != JFRF_CODEC_GOES_ON || flow.in < end || flow.out == flow.out_end;
        if (space)
            jfrf_unpacker_commit(u->inner, (size_t)(flow.out - out));
        if (is_unpacking(u) && !expands_too_much(u, (size_t)(flow.out - out)))
            follow_step(u, step, &flow);
    }
    return flow.in;
}

static void drain(struct jfrf_unpacker *u, bool is_at_end)
{
    const uint8_t *pos = u->staged, *end = pos + u->staged_size;
    while (u->state == JFRF_SNIFFING || is_unpacking(u)) {
        if (u->state == JFRF_PACKED) {
            pos = unpack(u, pos, end);
            if (u->state == JFRF_PACKED)
                break;
            continue;
        }
        while (u->has_unpacked && pos < end && !*pos) /* as gzip does, pass over padding */
            pos++;
        size_t size = (size_t)(end - pos);
        if (size < JFRF_CODEC_MAGIC_SIZE && !(is_at_end && size)) {
            memmove(u->staged, pos, size);
            u->staged_size = size;
            return;
        }
        const struct jfrf_codec *codec = codec_for(pos, size);
        if (codec) {
            open_codec(u, codec);
        } else {
            u->state = JFRF_PLAIN;
            jfrf_unpacker_push(u, pos, size);
        }
    }
    u->staged_size = 0;
}

uint8_t *jfrf_unpacker_space(struct jfrf_unpacker *u, size_t *size)
{
    if (u->state == JFRF_GIVEN_UP || jfrf_stopped(u->context))
        return NULL;
    if (u->state == JFRF_PLAIN)
        return u->has_unpacked ? jfrf_unpacker_space(u->inner, size)
                               : u->sink->space(u->sink->user, size);
    if (!u->staged && !(u->staged = jfrf_resize(u->context, NULL, 1, STAGE_SIZE)))
        return NULL;
    *size = (u->state == JFRF_SNIFFING ? JFRF_CODEC_MAGIC_SIZE : STAGE_SIZE) - u->staged_size;
    return u->staged + u->staged_size;
}

void jfrf_unpacker_commit(struct jfrf_unpacker *u, size_t size)
{
    if (!size)
        return;
    u->packed_total += size;
    if (u->state != JFRF_PLAIN) {
        u->staged_size += size;
        drain(u, false);
    } else if (u->has_unpacked) {
        jfrf_unpacker_commit(u->inner, size);
    } else {
        u->sink->commit(u->sink->user, size);
    }
}

bool jfrf_unpacker_push(struct jfrf_unpacker *u, const void *bytes, size_t size)
{
    for (size_t done = 0, room; done < size; done += room) {
        uint8_t *space = jfrf_unpacker_space(u, &room);
        if (!space)
            return false;
        room = JFRF_MIN(room, size - done);
        memcpy(space, (const uint8_t *)bytes + done, room);
        jfrf_unpacker_commit(u, room);
    }
    return true;
}

void jfrf_unpacker_begin_entry(struct jfrf_unpacker *u, const struct jfrf_zip_entry *entry)
{
    static const uint8_t nothing[1];
    open_codec(u, &jfrf_zip_entry_codec);
    if (!u->codec_state)
        return;
    jfrf_zip_decoder_start(u->codec_state, entry);
    unpack(u, nothing, nothing); /* an empty entry ends here, and one that is encrypted fails */
}

void jfrf_unpacker_end_entry(struct jfrf_unpacker *u)
{
    if (u->staged_size)
        drain(u, true);
    if (is_unpacking(u)) {
        jfrf_error error;
        jfrf_fail(&error, JFRF_TRUNCATED, "the %s data is cut short", u->codec->name);
        give_up(u, &error);
    }
    end_member(u);
    close_codec(u);
    u->state = JFRF_SNIFFING;
    u->has_unpacked = false;
    u->staged_size = 0;
}

void jfrf_unpacker_finish(struct jfrf_unpacker *u)
{
    jfrf_unpacker_end_entry(u);
    u->packed_total = u->unpacked_total = 0;
}

#include "source/file/input.h"

#include "base/error.h"
#include "base/limits.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define READ_BYTES (64 * KIB) /* small enough to be searched while it is still in the cache */

typedef struct {
    const char *bytes;
    gsize length;
} Memory;

Input *input_new(InputRead read, gpointer state, GDestroyNotify free_state)
{
    Input *input = g_new(Input, 1);
    *input = (Input){.read = read, .state = state, .free_state = free_state};
    input->capacity = READ_BYTES;
    input->bytes = input->buffer = g_malloc(input->capacity);
    return input;
}

static gsize read_descriptor(gpointer state, char *into, gsize room, GError **error)
{
    gssize count = TEMP_FAILURE_RETRY(read(*(int *)state, into, room));
    if (count < 0)
        error_set(error, ERROR_IO, "%s", g_strerror(errno));
    return MAX(count, 0);
}

Input *input_from_descriptor(int descriptor)
{
    return input_new(read_descriptor, g_memdup2(&descriptor, sizeof descriptor), g_free);
}

static gsize read_memory(gpointer state, char *into, gsize room, G_GNUC_UNUSED GError **error)
{
    Memory *rest = state;
    gsize count = MIN(room, rest->length);
    if (count) {
        memcpy(into, rest->bytes, count);
        rest->bytes += count;
        rest->length -= count;
    }
    return count;
}

Input *input_from_memory(const char *bytes, gsize length)
{
    Memory memory = {bytes, length};
    return input_new(read_memory, g_memdup2(&memory, sizeof memory), g_free);
}

void input_free(Input *input)
{
    input->free_state(input->state);
    g_clear_error(&input->error);
    g_free(input->buffer);
    g_free(input);
}

/* The spare quarter keeps the cost of moving linear for a reader that always looks far ahead. */
static void make_room(Input *input, gsize wanted)
{
    memmove(input->buffer, input->bytes, input->available);
    gsize needed = wanted + wanted / 4 + READ_BYTES / 2;
    if (needed > input->capacity) {
        input->capacity = needed + READ_BYTES;
        input->buffer = g_realloc(input->buffer, input->capacity);
    }
    input->bytes = input->buffer;
}

static gsize room_left(const Input *input)
{
    return input->capacity - (input->bytes - input->buffer) - input->available;
}

gsize input_fill(Input *input, gsize wanted)
{
    while (input->available < wanted && !input->ended) {
        if (room_left(input) < READ_BYTES / 4)
            make_room(input, input->available);
        gsize count = input->read(input->state, input->bytes + input->available,
                                  MIN(room_left(input), READ_BYTES), &input->error);
        input->available += count;
        input->ended = count == 0 || input->error;
    }
    return MIN(wanted, input->available);
}

void input_skip(Input *input, guint64 count)
{
    while (count > 0 && input_fill(input, 1)) {
        gsize step = MIN(count, input->available);
        input->bytes += step;
        input->available -= step;
        input->offset += step;
        count -= step;
    }
}

gboolean input_starts_with(Input *input, const char *prefix)
{
    gsize length = strlen(prefix);
    return input_fill(input, length) == length && memcmp(input->bytes, prefix, length) == 0;
}

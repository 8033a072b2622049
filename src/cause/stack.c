#include "cause/stack.h"

#include "base/pattern.h"
#include "base/text.h"
#include "cause/path.h"
#include "cause/symbol.h"

#include <string.h>

#define MAX_LINES_BEFORE_TRACE 20
#define MAX_FRAMES 40

static void frame_clear(StackFrame *frame)
{
    g_free(frame->function);
    g_free(frame->file);
    g_free(frame->path);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StackFrame, frame_clear)

void stack_clear(StackTrace *stack)
{
    frame_clear(&stack->first);
    frame_clear(&stack->caller);
    g_free(stack->test_file);
}

/* Cuts " (module+0x1f)" and " FILE:LINE:COLUMN" off `rest`, and puts the location in `frame`. */
static void cut_location(char *rest, StackFrame *frame)
{
    static Pattern location = PATTERN("^(.+?):(\\d++)(?::\\d++)?$");
    char *module = g_strrstr(rest, "+0x");
    while (module && module > rest && *module != '(')
        module--;
    if (module)
        *module = '\0';
    char *space = strrchr(g_strchomp(rest), ' ');
    g_autoptr(Match) match = space ? pattern_match(&location, space + 1) : NULL;
    if (match) {
        frame->path = pattern_group(match, 1);
        frame->file = path_portable(frame->path);
        frame->line = (int)MIN(pattern_number(match, 2), G_MAXINT);
        *space = '\0';
    }
}

/* Returns FALSE if `text` is not a frame. A frame without a symbol gets an empty function. */
static gboolean parse_frame(const char *text, StackFrame *frame)
{
    static Pattern shapes = PATTERN("^(?|\\s*+#\\d++ ++(?:0x[0-9a-fA-F]++ ?(?:in )?)?(.*)"
                                    "|\\d++ ++\\S++ ++0x[0-9a-fA-F]++ ?(.*?)(?: \\+ \\d++)?$"
                                    "|[^\\s(\\[]++(?:\\((\\w*+)[^)]*+\\))? ?\\[0x[0-9a-f]++\\]$)");
    g_autoptr(Match) match = pattern_match(&shapes, text);
    if (!match)
        return FALSE;
    g_autofree char *rest = pattern_group(match, 1);
    if (rest)
        cut_location(rest, frame);
    frame->function = symbol_name(rest ? rest : "");
    return TRUE;
}

/* Whether the frame belongs to the C or C++ library, an allocator, a sanitizer, or the reporting of
 * the crash. */
static gboolean is_runtime_frame(const StackFrame *frame)
{
    static Pattern names = PATTERN(
        "(?:^|::)(?:operator (?:new|delete)|(?:[Dd]ea|[Aa])llocate(?:_buffer|Slow)?$|safe_\\w+alloc$)"
        "|^(?:$|_|std::|testing::|fuzzer::"
        "|llvm::sys::(?:Print|Run|Clean|Process::Exit)"
        "|llvm::(?:report_|reportFatal|llvm_unreachable|CrashRecovery)|CrashRecovery"
        "|Fortran::common::die|pthread_|(?:\\w*SignalHandler|HandleAbort|PrintStackTrace\\w*"
        "|raise|gsignal|abort|killpg|wassert|backtrace|[mc]alloc|realloc|free"
        "|mem(?:cpy|move|set|cmp)|str(?:len|n?cmp|n?cpy|dup))$)");
    return pattern_test(&names, frame->function) ||
           (frame->file && llvm_is_interceptor(frame->file));
}

/* A function that was inlined has the same address as its caller in the next line. */
static gboolean is_inlined(const LogBlock *block, int index)
{
    static Pattern address = PATTERN("^\\s*+#\\d++ ++(0x[0-9a-fA-F]++)");
    g_autofree char *own = pattern_capture(&address, block_text(block, index), 1);
    g_autofree char *next = pattern_capture(&address, block_text(block, index + 1), 1);
    return own && g_strcmp0(own, next) == 0;
}

/* Whether the frame only does what its caller asks: utility code, or a header's inline function. */
static gboolean is_helper_frame(const LogBlock *block, const StackFrame *frame)
{
    return frame->file && (path_is_utility(frame->file) ||
                           (path_is_header(frame->file) && is_inlined(block, frame->index)));
}

static void copy_frame(StackFrame *to, const StackFrame *from)
{
    *to = (StackFrame){g_strdup(from->function), g_strdup(from->file), g_strdup(from->path),
                       from->line, from->index};
}

void stack_read(StackTrace *stack, const LogBlock *block, int from)
{
    *stack = (StackTrace){0};
    for (int i = from, frames = 0; frames < MAX_FRAMES && i < block_length(block); i++) {
        g_auto(StackFrame) frame = {.index = i};
        if (!parse_frame(block_text(block, i), &frame)) {
            if (frames > 0 || i > from + MAX_LINES_BEFORE_TRACE)
                return;
            continue;
        }
        frames++;
        /* From here on, the frames are the same for every unit test. */
        if (line_starts_with_any(frame.function,
                                 WORDS("testing::Test", "testing::UnitTest",
                                       "testing::internal::Handle", "testing::internal::UnitTest")))
            return;
        if (is_runtime_frame(&frame))
            continue;
        if (!stack->first.function)
            copy_frame(&stack->first, &frame);
        if (!stack->caller.function && !is_helper_frame(block, &frame))
            copy_frame(&stack->caller, &frame);
        if (frame.file && g_str_has_suffix(frame.function, "::TestBody"))
            text_replace(&stack->test_file, g_strdup(frame.file));
        if (stack->caller.function && !block->unit_test)
            return;
    }
}

void stack_attach(const StackTrace *stack, Candidate *candidate)
{
    Cause *cause = candidate->cause;
    const StackFrame *frame = stack->caller.function ? &stack->caller : &stack->first;
    if (!frame->function)
        return;
    candidate_quote(candidate, stack->first.index);
    candidate_quote(candidate, frame->index);
    if (!cause->file && frame->file) {
        cause->file = g_strdup(frame->file);
        text_replace(&cause->outside_path, path_outside(frame->path));
        cause->line = frame->line;
    }
    text_replace(&cause->test_file, g_strdup(stack->test_file));
}

void stack_describe(const StackTrace *stack, Candidate *candidate)
{
    if (stack->first.function)
        candidate_append(candidate, " in ", stack->first.function);
    if (stack->caller.function && stack->caller.index != stack->first.index)
        candidate_append(candidate, ", called from ", stack->caller.function);
    stack_attach(stack, candidate);
}

#include "cause/stack.h"

#include "base/pattern.h"
#include "base/text.h"
#include "cause/path.h"
#include "cause/symbol.h"

#include <string.h>

#define MAX_LINES_BEFORE_TRACE 20
#define MAX_FRAMES 40

static void frame_clear(Frame *frame)
{
    g_free(frame->function);
    g_free(frame->file);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Frame, frame_clear)

void stack_clear(Stack *stack)
{
    frame_clear(&stack->first);
    frame_clear(&stack->caller);
    g_free(stack->test_file);
}

/* Cuts " (module+0x1f)" and " FILE:LINE:COLUMN" off the end of `rest`, keeping the place. */
static void cut_place(char *rest, Frame *frame)
{
    static Pattern place = PATTERN("^(.+?):(\\d++)(?::\\d++)?$");
    char *module = g_strrstr(rest, "+0x");
    while (module && module > rest && *module != '(')
        module--;
    if (module)
        *module = '\0';
    char *space = strrchr(g_strchomp(rest), ' ');
    g_autoptr(GMatchInfo) match = space ? pattern_match(&place, space + 1) : NULL;
    if (match) {
        g_autofree char *path = pattern_group(match, 1);
        frame->file = path_portable(path);
        frame->line = (int)MIN(pattern_number(match, 2), G_MAXINT);
        *space = '\0';
    }
}

/* FALSE if `text` is no frame. One without a symbol has an empty function. */
static gboolean parse_frame(const char *text, Frame *frame)
{
    static Pattern shapes = PATTERN("^(?|\\s*+#\\d++ ++(?:0x[0-9a-fA-F]++ ?(?:in )?)?(.*)"
                                    "|\\d++ ++\\S++ ++0x[0-9a-fA-F]++ ?(.*?)(?: \\+ \\d++)?$"
                                    "|[^\\s(\\[]++(?:\\((\\w*+)[^)]*+\\))? ?\\[0x[0-9a-f]++\\]$)");
    g_autoptr(GMatchInfo) match = pattern_match(&shapes, text);
    if (!match)
        return FALSE;
    g_autofree char *rest = pattern_group(match, 1);
    if (rest)
        cut_place(rest, frame);
    frame->function = symbol_name(rest ? rest : "");
    return TRUE;
}

/* Whether the frame belongs to the C or C++ library, a sanitizer, or the reporting of the crash. */
static gboolean is_machinery(const Frame *frame)
{
    static Pattern names = PATTERN(
        "^(?:$|_|std::|testing::|fuzzer::|operator (?:new|delete)"
        "|llvm::sys::(?:Print|Run|Clean|Process::Exit)"
        "|llvm::(?:report_|reportFatal|llvm_unreachable|CrashRecovery)|CrashRecovery"
        "|Fortran::common::die|pthread_|(?:\\w*SignalHandler|HandleAbort|PrintStackTrace\\w*"
        "|raise|gsignal|abort|killpg|wassert|backtrace|[mc]alloc|realloc|free"
        "|mem(?:cpy|move|set|cmp)|str(?:len|n?cmp|n?cpy|dup))$)");
    return pattern_test(&names, frame->function) ||
           (frame->file && line_after(frame->file, "compiler-rt/lib/") &&
            line_has_any(frame->file, WORDS("_interceptors", "_malloc_", "_new_delete")));
}

static void copy_frame(Frame *to, const Frame *from)
{
    *to = (Frame){g_strdup(from->function), g_strdup(from->file), from->line, from->index};
}

void stack_read(Stack *stack, const Block *block, int from)
{
    *stack = (Stack){0};
    for (int i = from, frames = 0; frames < MAX_FRAMES && i < block_length(block); i++) {
        g_auto(Frame) frame = {.index = i};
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
        if (is_machinery(&frame))
            continue;
        if (!stack->first.function)
            copy_frame(&stack->first, &frame);
        if (!stack->caller.function && !(frame.file && path_is_utility(frame.file)))
            copy_frame(&stack->caller, &frame);
        if (frame.file && g_str_has_suffix(frame.function, "::TestBody"))
            text_replace(&stack->test_file, g_strdup(frame.file));
        if (stack->caller.function && !block->unit_test)
            return;
    }
}

void stack_support(const Stack *stack, const Block *block, Clue *clue)
{
    Cause *cause = clue->cause;
    const Frame *culprit = stack->caller.function ? &stack->caller : &stack->first;
    if (!culprit->function)
        return;
    clue_quote(clue, block, stack->first.index);
    clue_quote(clue, block, culprit->index);
    if (!cause->file && culprit->file) {
        cause->file = g_strdup(culprit->file);
        cause->line = culprit->line;
    }
    text_replace(&cause->test_file, g_strdup(stack->test_file));
}

void stack_describe(const Stack *stack, const Block *block, Clue *clue)
{
    if (stack->first.function)
        clue_say(clue, "%s in %s", clue->cause->summary, stack->first.function);
    if (stack->caller.function && stack->caller.index != stack->first.index)
        clue_say(clue, "%s, called from %s", clue->cause->summary, stack->caller.function);
    stack_support(stack, block, clue);
}

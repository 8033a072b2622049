#include "cause/block.h"

#include "base/pattern.h"
#include "model/llvm_tree.h"

#include <string.h>

void block_clear(LogBlock *block)
{
    g_clear_pointer(&block->lines, g_ptr_array_unref);
    g_free(block->step);
    g_free(block->target);
    g_free(block->lit_test);
    g_free(block->unit_test);
    g_free(block->program);
    g_free(block->exit_code);
}

void block_append(LogBlock *block, const LogLine *line)
{
    gsize size = strlen(line->text) + 1;
    LogLine *copy = g_malloc(sizeof *copy + size);
    *copy = *line;
    copy->text = memcpy(copy + 1, line->text, size);
    g_ptr_array_add(block->lines, copy);
}

int block_length(const LogBlock *block)
{
    return (int)block->lines->len;
}

const LogLine *block_line(const LogBlock *block, int index)
{
    static const LogLine outside = {.text = "", .role = LINE_COMMAND, .after_blank = TRUE};
    return index >= 0 && index < block_length(block) ? block->lines->pdata[index] : &outside;
}

const char *block_text(const LogBlock *block, int index)
{
    return block_line(block, index)->text;
}

const char *block_unindented(const LogBlock *block, int index)
{
    return line_unindented(block_text(block, index));
}

int block_find(const LogBlock *block, int from, int count, const char *const *parts)
{
    int stride = count < 0 ? -1 : 1;
    for (int i = from; i != from + count && i >= 0 && i < block_length(block); i += stride)
        if (line_has_any(block_text(block, i), parts))
            return i;
    return -1;
}

char *block_paragraph(const LogBlock *block, int from, int count)
{
    GString *joined = g_string_new(block_unindented(block, from));
    for (int i = from + 1; i < from + count && !block_line(block, i)->after_blank; i++)
        g_string_append_printf(joined, " %s", block_unindented(block, i));
    return g_string_free(joined, FALSE);
}

gboolean block_is_test(const LogBlock *block)
{
    return block->lit_test || block->unit_test || block->unnamed_test;
}

gboolean block_has_failed(const LogBlock *block)
{
    return block->lit_test || block->target;
}

gboolean block_is_bounded(const LogBlock *block)
{
    /* make does not keep the output of its jobs apart, and a test runner shows that of many tests.
     */
    return block_is_test(block) ||
           (block->target && !block->under_make && block_default_kind(block) != KIND_TEST);
}

CauseKind block_default_kind(const LogBlock *block)
{
    static struct {
        gboolean of_target; /* FALSE if the pattern is for the step's name */
        CauseKind kind;
        Pattern pattern;
    } hints[] = {
        {TRUE, KIND_COMPILE, PATTERN("\\.(?:o|obj|inc|bc|mod|pcm|h)$")},
        {TRUE, KIND_DOCS, PATTERN("(?i)\\bdocs?\\b|sphinx|doxygen|\\.(?:html|pdf)$")},
        {TRUE, KIND_CONFIGURE, PATTERN("^build\\.ninja$|-configure$")},
        {TRUE, KIND_TEST, PATTERN(LLVM_CHECK_TARGET)},
        {TRUE, KIND_LINK, PATTERN("(?:^|/)bin/[^/]+$|\\.(?:a|so|so\\.[^/]+|dylib|dll|exe|lib)$")},
        {TRUE, KIND_LINK, PATTERN("\\.(?:elf|wasm)$|" LLVM_UNIT_TEST_TARGET)},
        {TRUE, KIND_TEST,
         PATTERN("(?:^|[/_-])(?:(?:check|tests?)(?:[_-][\\w-]++)?|test-suite\\.log)$")},
        {TRUE, KIND_COMPILE, PATTERN("\\.\\w++$|-build$")},
        {FALSE, KIND_INFRA,
         PATTERN("(?i)^(?!.*\\b(?:tests?|check|build(?!.dir))\\b).*?"
                 "(?:checkout|\\b(?:git|update|fetch|clean|upload|download)\\b)")},
        {FALSE, KIND_DOCS, PATTERN("(?i)\\bdocs?\\b|sphinx|doxygen")},
        {FALSE, KIND_CONFIGURE, PATTERN("(?i)configure|cmake")},
        {FALSE, KIND_TEST,
         PATTERN("(?i)^(?!build).*?(?:test|check|\\b(?:lit|lnt|lint|verify)\\b)")},
        {FALSE, KIND_LINK, PATTERN("(?i)^link\\b")},
    };
    if (block_is_test(block))
        return KIND_TEST;
    for (gsize i = 0; i < G_N_ELEMENTS(hints); i++) {
        const char *name = hints[i].of_target ? block->target : block->step;
        /* A failed build target is never a failed checkout, whatever its step is called. */
        if (block->target && hints[i].kind == KIND_INFRA)
            continue;
        if (pattern_test(&hints[i].pattern, name))
            return hints[i].kind;
    }
    return KIND_UNKNOWN;
}

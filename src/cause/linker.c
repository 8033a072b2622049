/* GNU ld, gold, lld, mold, ld64, AIX's ld, link.exe, and the loader. */
#include "base/text.h"
#include "cause/rule.h"
#include "cause/symbol.h"

#include <string.h>

/* One pattern for all linkers, since every such line of a block is read to choose the key. Curly
 * quotes are three bytes, or pipermail's question mark. */
#define QUOTE "(?:[`'\"?]|\\xE2\\x80.)"
#define SYMBOL_PROBLEM                                                                             \
    "(?<summary>(?|(?:[Uu]ndefined reference to(?: symbol)?|[Mm]ultiple definition of) " QUOTE     \
    "(?<symbol>.+?)"                                                                               \
    "(?:" QUOTE "(?=$|;| follow| in ')|$)"                                                         \
    "|(?:[Uu]ndefined (?:hidden |protected )?(?:symbol|reference)|duplicate symbol): "             \
    "(?<symbol>.+)"                                                                                \
    "|unresolved external symbol (?<symbol>\"[^\"]++\"|\\S++)"                                     \
    "|^duplicate symbol '?(?<symbol>.+?)'? in:$"                                                   \
    "|(?<=LNK2005: )(?<symbol>\"[^\"]++\"|\\S++).*"                                                \
    "|(?<=^  )\"?(?<symbol>.+?)\"?(?=, referenced from:$)))"

/* A linker's own name in front of its message. */
#define LINKER_GATES "ld: |ld:/|ld:.|ld.bfd:|lld-link: |ld.exe: |link.exe: "
#define LINKER                                                                                     \
    "^(?:\\S{0,500}[/\\\\-])?(?:ld(?:64)?(?:\\.(?:bfd|gold|lld))?|lld|lld-link|mold)"              \
    "(?:\\.exe)?:(?: (?:(?:fatal )?error: )?|(?=[/.]))"

static Pattern symbol_problem = PATTERN(SYMBOL_PROBLEM);

/* The name that all linkers agree on: Mach-O adds an underscore, and XCOFF a dot. */
static char *identify_symbol(const char *symbol)
{
    g_autofree char *name = symbol ? symbol_identity(symbol + (*symbol == '.')) : NULL;
    if (!name)
        return NULL;
    /* ELF adds a version: "pow@@GLIBC_2.29". */
    name[*name == '?' ? strlen(name) : strcspn(name, "@")] = '\0';
    const char *imported = line_after(name, "__imp_"), *plain = imported ? imported : name;
    return g_strdup(plain + strspn(plain, "_"));
}

static char *find_symbol(const char *text)
{
    g_autoptr(GMatchInfo) match = pattern_match(&symbol_problem, text);
    g_autofree char *symbol = match ? rule_group(match, "symbol") : NULL;
    return identify_symbol(symbol);
}

/* The source file that needs the symbol, if the linker had debug information to name it. */
static void find_user(Clue *clue, const Hit *hit)
{
    static Pattern gnu = PATTERN(RULE_PLACE "(?:error: )?(?:undefined|multiple)");
    static Pattern lld = PATTERN("^>>> (?:referenced by|defined at) (?:\\S++ \\()?"
                                 "(?<file>\\S{1,500}):(?<line>\\d++)\\)?$");
    if (!rule_read_place(clue, &gnu, hit->text))
        rule_read_place(clue, &lld, block_text(hit->block, hit->index + 1));
}

/* link.exe repeats a name in its mangled form, which crowds out the rest of the message. */
static void drop_decorated_name(Clue *clue)
{
    static Pattern decorated = PATTERN("(?<=\") \\(\\?[^)]{1,4000}+\\)");
    g_autofree char *message = pattern_replace(&decorated, clue->cause->summary, "");
    clue_say(clue, "%s", message);
}

static gboolean refine_symbol(Clue *clue, const Hit *hit)
{
    const Block *block = hit->block;
    /* Linkers list symbols in different orders, so the least of them stands for all. */
    for (int i = hit->index; i < hit->index + BLOCK_CONTEXT_LINES && i < block_length(block); i++) {
        g_autofree char *symbol = find_symbol(block_text(block, i));
        if (symbol && (!clue->key || strcmp(symbol, clue->key) < 0))
            text_replace(&clue->key, g_steal_pointer(&symbol));
    }
    /* Unrelated tests all call their symbols "foo" or "main". */
    clue->anywhere = !block->lit_test || (clue->key && strpbrk(clue->key, ":_"));
    if (line_has_any(hit->text, WORDS("ultiple definition", "duplicate symbol", "LNK2005")))
        text_replace(&clue->key, g_strconcat("two of ", clue->key, NULL));
    if (g_str_has_suffix(hit->text, ", referenced from:"))
        clue_say(clue, "undefined symbol %s", clue->cause->summary);
    else if (strstr(hit->text, "LNK2005: "))
        drop_decorated_name(clue);
    else if (g_str_has_suffix(clue->cause->summary, " in:"))
        clue_say(clue, "%s %s", clue->cause->summary,
                 line_unindented(block_text(block, hit->index + 1)));
    find_user(clue, hit);

    if (strstr(block_text(block, hit->index - 1), ": in function "))
        clue_quote(clue, block, hit->index - 1);
    clue_quote(clue, block, hit->index);
    for (int i = hit->index + 1;
         line_starts_with_any(block_text(block, i), WORDS(">>> ", "    ")) && i <= hit->index + 3;
         i++)
        clue_quote(clue, block, i);
    return TRUE;
}

/* Solaris's ld prints a table of symbols and files, below a heading of two lines. */
static gboolean refine_symbol_table(Clue *clue, const Hit *hit)
{
    static Pattern row = PATTERN("^(\\S.{0,2000}?)(?<=\\S)\\s++\\S++(?<=\\.o|\\.o\\)|\\.so)$");
    for (int i = hit->index + 2; i < hit->index + BLOCK_CONTEXT_LINES; i++) {
        g_autofree char *symbol = pattern_capture(&row, block_text(hit->block, i), 1);
        g_autofree char *name = identify_symbol(symbol);
        if (!name)
            break;
        if (!clue->key)
            clue_say(clue, "Undefined symbol %s", symbol);
        if (!clue->key || strcmp(name, clue->key) < 0)
            text_replace(&clue->key, g_steal_pointer(&name));
        clue_quote(clue, hit->block, i);
    }
    clue->anywhere = TRUE;
    return clue->key != NULL;
}

static gboolean refine_other(Clue *clue, const Hit *hit)
{
    clue_quote_paragraph(clue, hit->block, hit->index, 2);
    /* Each builder reaches another program first. */
    clue->anywhere = clue->cause->generic = !block_is_test(hit->block);
    return TRUE;
}

/* Linkers agree only on the library, option or symbol that they name. */
static gboolean refine_named(Clue *clue, const Hit *hit)
{
    g_autofree char *name = rule_group(hit->match, "name");
    clue->key = g_strconcat("about ", name, NULL);
    clue->anywhere =
        !block_is_test(hit->block) || strstr(hit->text, "library") || strstr(hit->text, "find -l");
    return TRUE;
}

/* Which relocation overflows first is chance, so the target or test stands for the fault. */
static gboolean refine_overflow(Clue *clue, const Hit *hit)
{
    clue_quote_paragraph(clue, hit->block, hit->index, 2);
    clue_key_words(clue, block_has_failed(hit->block) ? "overflow" : clue->cause->summary);
    return TRUE;
}

Rule linker_rules[] = {
    {"ndefined reference|ultiple definition|ndefined symbol|undefined hidden|undefined protected"
     "|duplicate symbol|unresolved external symbol|LNK2005|referenced from:",
     PATTERN(SYMBOL_PROBLEM), KIND_LINK, RANK_ERROR, refine_symbol},
    {"first referenced", PATTERN("^Undefined\\s++first referenced$"), KIND_LINK, RANK_ERROR,
     refine_symbol_table},
    {"linker command failed|ld returned |LNK1120|LNK1169|symbol(s) not found|n function `"
     "|Undefined symbols|final link failed",
     PATTERN("linker command failed|ld returned \\d|LNK1120|LNK1169|symbol\\(s\\) not found"
             "|[Ii]n function `.*':$|^(?:ld: )?Undefined symbols(?: for|:$)"
             "|final link failed: bad value"),
     KIND_LINK, RANK_NONE, NULL},
    {"cannot find -l|unable to find library|library not found|library '",
     PATTERN("(?<summary>(?:cannot find -l|unable to find library -l|library not found for -l"
             "|(?<=ld: )library ')(?<name>[^\\s:']++).*)"),
     KIND_LINK, RANK_ERROR, refine_named},
    {"unrecognized option|unknown option|unknown argument",
     PATTERN(LINKER "(?<summary>(?|(?:unrecognized option|unknown (?:argument|option)):? '?"
                    "(?<name>-[\\w=-]++).*|(?<name>-[\\w=-]++): unknown option))"),
     KIND_LINK, RANK_ERROR, refine_named},
    {"recompile with -fPI",
     PATTERN(LINKER "(?<summary>.{0,500}? against (?:undefined )?(?:symbol )?" QUOTE
                    "(?<name>[A-Za-z_][^']{0,500}+)'.+)"),
     KIND_LINK, RANK_ERROR, refine_named},
    {"error LNK", PATTERN("error (?<summary>LNK\\d++: .+)"), KIND_LINK, RANK_ERROR, NULL},
    {"relocation truncated|relocation overflow| out of range: ",
     PATTERN("(?<summary>relocation (?:truncated to fit|overflow|R_\\w++ out of range): .+)"),
     KIND_LINK, RANK_ERROR, refine_overflow},
    {"error while loading shared libraries|Library not loaded|Symbol not found",
     PATTERN("(?<summary>error while loading shared libraries: .+"
             "|(?<=: )(?:Library not loaded|Symbol not found): .+)"),
     USUAL_KIND, RANK_ERROR, NULL},
    {LINKER_GATES, PATTERN(LINKER "(?<summary>(?<file>[^\\s:]++):(?<line>\\d++):.+)"), KIND_LINK,
     RANK_ERROR, refine_other},
    {LINKER_GATES, PATTERN(LINKER "(?!warning|.{0,20}WARNING)(?<summary>.+)"), KIND_LINK,
     RANK_ERROR, refine_other},
    {0},
};

/* GNU ld, gold, lld, mold, ld64, AIX's ld, link.exe, and the loader. */
#include "base/text.h"
#include "cause/rules/rules.h"
#include "cause/symbol.h"

/* All linkers share one pattern, because the key is chosen from every such line of a block. A curly
 * quote is three bytes, or a question mark after pipermail. */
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
#define LINKER_KEYWORDS "ld: |ld:/|ld:.|ld.bfd:|lld-link: |ld.exe: |link.exe: "
#define LINKER                                                                                     \
    "^(?:\\S{0,500}[/\\\\-])?(?:ld(?:64)?(?:\\.(?:bfd|gold|lld))?|lld|lld-link|mold)"              \
    "(?:\\.exe)?:(?: (?:(?:fatal )?error: )?|(?=[/.]))"

static Pattern symbol_problem = PATTERN(SYMBOL_PROBLEM);

/* Returns the name that all linkers agree on. Mach-O adds an underscore, and XCOFF a dot. */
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
    g_autoptr(Match) match = pattern_match(&symbol_problem, text);
    g_autofree char *symbol = match ? pattern_named_group(match, "symbol") : NULL;
    return identify_symbol(symbol);
}

/* The linker names the source file that needs the symbol only if it has debug information. */
static void locate_at_use(Candidate *candidate, const RuleHit *hit)
{
    static Pattern gnu = PATTERN(RULE_LOCATION "(?:error: )?(?:undefined|multiple)");
    static Pattern lld = PATTERN("^>>> (?:referenced by|defined at) (?:\\S++ \\()?"
                                 "(?<file>\\S{1,500}):(?<line>\\d++)\\)?$");
    if (!rule_read_location(candidate, &gnu, hit->text))
        rule_read_location(candidate, &lld, rule_text(hit, 1));
}

/* link.exe repeats a name in its mangled form, which crowds out the rest of the message. */
static void drop_decorated_name(Candidate *candidate)
{
    static Pattern decorated = PATTERN("(?<=\") \\(\\?[^)]{1,4000}+\\)");
    g_autofree char *message = pattern_replace(&decorated, candidate->cause->summary, "");
    candidate_set_summary(candidate, "%s", message);
}

static gboolean refine_symbol(Candidate *candidate, const RuleHit *hit)
{
    const LogBlock *block = hit->block;
    /* Linkers list symbols in different orders, so the key is the one that sorts first. */
    for (int i = hit->index; i < hit->index + BLOCK_CONTEXT_LINES && i < block_length(block); i++) {
        g_autofree char *symbol = find_symbol(block_text(block, i));
        if (symbol && (!candidate->key || strcmp(symbol, candidate->key) < 0))
            text_replace(&candidate->key, g_steal_pointer(&symbol));
    }
    /* Unrelated tests all call their symbols "foo" or "main". */
    candidate->key_suffices = !block->lit_test || (candidate->key && strpbrk(candidate->key, ":_"));
    if (line_has_any(hit->text, WORDS("ultiple definition", "duplicate symbol", "LNK2005")))
        text_replace(&candidate->key, g_strconcat("two of ", candidate->key, NULL));
    if (g_str_has_suffix(hit->text, ", referenced from:"))
        candidate_set_summary(candidate, "undefined symbol %s", candidate->cause->summary);
    else if (strstr(hit->text, "LNK2005: "))
        drop_decorated_name(candidate);
    else if (g_str_has_suffix(candidate->cause->summary, " in:"))
        candidate_append(candidate, " ", block_unindented(block, hit->index + 1));
    locate_at_use(candidate, hit);

    if (strstr(rule_text(hit, -1), ": in function "))
        candidate_quote(candidate, hit->index - 1);
    candidate_quote(candidate, hit->index);
    for (int i = hit->index + 1;
         line_starts_with_any(block_text(block, i), WORDS(">>> ", "    ")) && i <= hit->index + 3;
         i++)
        candidate_quote(candidate, i);
    return TRUE;
}

/* Solaris's ld prints a table of symbols and files, below a heading of two lines. */
static gboolean refine_symbol_table(Candidate *candidate, const RuleHit *hit)
{
    static Pattern row = PATTERN("^(\\S.{0,2000}?)(?<=\\S)\\s++\\S++(?<=\\.o|\\.o\\)|\\.so)$");
    for (int i = hit->index + 2; i < hit->index + BLOCK_CONTEXT_LINES; i++) {
        g_autofree char *symbol = pattern_capture(&row, block_text(hit->block, i), 1);
        g_autofree char *name = identify_symbol(symbol);
        if (!name)
            break;
        if (!candidate->key)
            candidate_set_summary(candidate, "Undefined symbol %s", symbol);
        if (!candidate->key || strcmp(name, candidate->key) < 0)
            text_replace(&candidate->key, g_steal_pointer(&name));
        candidate_quote(candidate, i);
    }
    candidate->key_suffices = TRUE;
    return candidate->key != NULL;
}

static gboolean refine_other(Candidate *candidate, const RuleHit *hit)
{
    candidate_quote_paragraph(candidate, hit->index, 2);
    /* Each builder reaches another program first. */
    candidate->key_suffices = candidate->cause->generic = !block_is_test(hit->block);
    return TRUE;
}

/* Linkers agree only on the library, option or symbol that they name. */
static gboolean refine_named(Candidate *candidate, const RuleHit *hit)
{
    g_autofree char *name = rule_group(hit, "name");
    candidate->key = g_strconcat("about ", name, NULL);
    candidate->key_suffices =
        !block_is_test(hit->block) || strstr(hit->text, "library") || strstr(hit->text, "find -l");
    return TRUE;
}

/* Which relocation overflows first is chance, so the target or test identifies the fault. */
static gboolean refine_overflow(Candidate *candidate, const RuleHit *hit)
{
    candidate_quote_paragraph(candidate, hit->index, 2);
    signature_set_key(candidate,
                      block_has_failed(hit->block) ? "overflow" : candidate->cause->summary);
    return TRUE;
}

BuiltinRule linker_rules[] = {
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
     KIND_FROM_CONTEXT, RANK_ERROR, NULL},
    {LINKER_KEYWORDS, PATTERN(LINKER "(?<summary>(?<file>[^\\s:]++):(?<line>\\d++):.+)"), KIND_LINK,
     RANK_ERROR, refine_other},
    {LINKER_KEYWORDS, PATTERN(LINKER "(?!warning|.{0,20}WARNING)(?<summary>.+)"), KIND_LINK,
     RANK_ERROR, refine_other},
    {0},
};

/* The machine failed, or Buildbot ended the step. */
#include "cause/rules/rules.h"

#define MAX_SUMMARY_BYTES 160
#define MAX_LEAD_BYTES 40

/* The keywords and the pattern of a rule for plain phrases. */
#define ANY_OF(phrases) phrases, PATTERN("(?<key>" phrases ")")

/* Shortens a long line to the clause around `fault` and what follows it. */
static void keep_clause(Candidate *candidate, const char *text, const char *fault)
{
    static Pattern exception_text = PATTERN("['\"]\\).*|^.{0,200}twisted\\.[\\w.]++'>: ");
    const char *found = strstr(text, fault), *start = found;
    while (start > text && found - start < MAX_LEAD_BYTES &&
           (g_ascii_isalpha(start[-1]) || start[-1] == ' '))
        start--;
    g_autofree char *clause =
        pattern_replace(&exception_text, found - start < MAX_LEAD_BYTES ? start : found, "");
    candidate_set_summary(candidate, "%s", clause);
}

/* Trouble that ends a script is followed only by its closing lines, and by no other command's. */
static gboolean was_survived(const RuleHit *hit)
{
    gboolean went_on = FALSE;
    for (int i = hit->index + 1; i < block_length(hit->block); i++) {
        const LogLine *line = block_line(hit->block, i);
        if (i > hit->index + BLOCK_CLOSING_LINES || line_after(line->text, "Successfully ") ||
            (went_on && line->role == LINE_OUTPUT))
            return TRUE;
        went_on |= line_is_trace(line) || line_has_any(line->text, WORDS("Will retry", "Retrying"));
    }
    return FALSE;
}

/* The group "key" holds the words that all reports of this trouble share. */
static gboolean refine_trouble(Candidate *candidate, const RuleHit *hit)
{
    static Pattern diagnostic = PATTERN(
        RULE_LOCATION "error: |^\\W*+(?:FAIL:? |not ok |\\d++\\) )| (?:FAIL|FAILED|ERROR)$");
    static Pattern severity =
        PATTERN("^(?:(?!s?ccache)[^ ]{1,500} ?: )?(?:fatal error|error|fatal|FATAL|ERROR):? ");
    /* A test's name or an ordinary compile error, such as a static_assert, may have these words. */
    if (pattern_test(&diagnostic, hit->text) ||
        (!block_is_bounded(hit->block) && was_survived(hit)))
        return FALSE;
    g_autofree char *fault = rule_group(hit, "key");
    g_autofree char *message = pattern_replace(&severity, hit->text, "");
    candidate_set_summary(candidate, "%s", message);
    if (strlen(candidate->cause->summary) > MAX_SUMMARY_BYTES)
        keep_clause(candidate, hit->text, fault);
    candidate->key_suffices = candidate->cause->generic = TRUE;
    return TRUE;
}

/* Tests provoke these errors on purpose, a broken program causes them too, and builds retry. */
static gboolean refine_outside_tests(Candidate *candidate, const RuleHit *hit)
{
    const LogBlock *block = hit->block;
    return !block_is_test(block) && (block->target || block->end != END_ORDINARY) &&
           refine_trouble(candidate, hit);
}

/* A script that lacks its executable bit is the change's fault, so "denied" alone is too little. */
static gboolean refine_denied(Candidate *candidate, const RuleHit *hit)
{
    static Pattern writing = PATTERN("(?i)writ|open|creat|remov|renam|delet|unlink|copy|mkdir"
                                     "|WinError|^Access is|publickey");
    return pattern_test(&writing, hit->text) && refine_outside_tests(candidate, hit);
}

/* Twisted prints a traceback below this line when the worker cannot start a step's program. */
static gboolean refine_not_started(Candidate *candidate, const RuleHit *hit)
{
    int error = rule_find(hit, BLOCK_CLOSING_LINES, WORDS("[Errno "));
    candidate_set_summary(candidate, "cannot start the step: %s", block_text(hit->block, error));
    candidate->key_suffices = TRUE;
    return candidate->cause->generic = error >= 0;
}

static gboolean refine_stale_header(Candidate *candidate, const RuleHit *hit)
{
    g_autofree char *what = rule_group(hit, "summary");
    candidate_set_summary(candidate, CAUSE_STALE_HEADER "%s", what);
    candidate_quote(candidate, hit->index);
    candidate->key = g_strdup(CAUSE_STALE_HEADER);
    candidate->key_suffices = candidate->cause->generic = TRUE;
    return !block_is_test(hit->block);
}

/* The judge looks for a changed file among those that include it. */
static gboolean refine_not_generated(Candidate *candidate, const RuleHit *hit)
{
    g_autofree char *file = rule_group(hit, "key");
    candidate_set_summary(candidate, CAUSE_NOT_GENERATED "%s", file);
    candidate_quote(candidate, hit->index);
    for (int i = -1; line_starts_with_any(block_unindented(hit->block, hit->index + i),
                                          WORDS("In file included from ", "from "));
         i--)
        candidate_quote(candidate, hit->index + i);
    candidate->key_suffices = TRUE;
    return !block_is_test(hit->block);
}

static gboolean refine_step_timeout(Candidate *candidate, G_GNUC_UNUSED const RuleHit *hit)
{
    candidate_set_summary(candidate, "command timed out: %s", candidate->cause->summary);
    signature_set_key(candidate, "step");
    candidate->cause->scope = SCOPE_BUILDER;
    return TRUE;
}

BuiltinRule machine_rules[] = {
    {"attempting to kill|command timed out",
     PATTERN("(?<summary>\\b\\d{1,9} seconds (?:without output|elapsed))"), KIND_TIMEOUT,
     RANK_MACHINE, refine_step_timeout},
    {ANY_OF(
         "No space left on device|no space left on device|not enough space on the disk|disk full"
         "|Disk quota exceeded|disk quota exceeded|Insufficient disk space|insufficient disk space"),
     KIND_INFRA, RANK_DISK, refine_trouble},
    {ANY_OF("Read-only file system|Input/output error|Stale file handle|Too many open files"
            "|Structure needs cleaning"),
     KIND_INFRA, RANK_MACHINE, refine_outside_tests},
    {ANY_OF("Upon execvpe"), KIND_INFRA, RANK_MACHINE, refine_not_started},

    /* Memory */
    {"Killed|signal 9",
     PATTERN("(?<key>Killed signal terminated program|unable to execute command: Killed"
             "|terminated with signal 9|internal compiler error: Killed|^Killed(?:: 9)?$"
             "|(?<=\\d )Killed\\b|(?<=\\] )Killed$|Out of memory: Killed)"),
     KIND_INFRA, RANK_MACHINE, refine_trouble},
    {"ut of memory|memory exhausted|annot allocate memory|out of heap space|bad_alloc|MemoryError"
     "|paging file is too small|internal heap limit|virtual memory for PCH"
     "|Resource temporarily unavailable|Insufficient system resources",
     PATTERN("(?<key>[Oo]ut of memory|memory exhausted|[Cc]annot allocate memory"
             "|out of heap space|std::bad_alloc|^MemoryError|OutOfMemoryError"
             "|paging file is too small|internal heap limit|virtual memory for PCH"
             "|Resource temporarily unavailable|Insufficient system resources)"),
     KIND_INFRA, RANK_MACHINE, refine_outside_tests},

    /* Network and checkout */
    {"ssh: |ssh_exchange|kex_exchange|adb: |no devices/emulators|ConnectionLost|remoteFailed"
     "|no CUDA-capable device|no ROCm-capable device|driver/library version mismatch"
     "|Error in hsa_init|client_loop: |closed by remote host",
     PATTERN(
         "(?<key>^ssh: (?:connect to host|Could not resolve)|_exchange_identification"
         "|^adb: .{0,80}device .{0,40}(?:offline|not found|unauthorized)|no devices/emulators found"
         "|ConnectionLost\\b|^remoteFailed|no (?:CUDA|ROCm)-capable device"
         "|[Dd]river/library version mismatch|Error in hsa_init"
         "|^client_loop: send disconnect|^Connection to \\S++ closed by remote host)"),
     KIND_INFRA, RANK_MACHINE, refine_trouble},
    {"ould not resolve|ouldn't resolve|name resolution|failure resolving|onnection timed out"
     "|onnection reset|onnection refused|Network is unreachable|No route to host|Failed to connect"
     "|service not known|Max retries exceeded|HTTP Error|returned error: |curl: (|Read timed out"
     "|Service Unavailable|Bad Gateway|Gateway Time|TLS handshake|certificate verify failed"
     "|SSL certificate problem",
     PATTERN("(?<key>[Cc]ould(?: not|n't) resolve (?:host|proxy)|failure in name resolution"
             "|Temporary failure resolving|[Cc]onnection (?:timed out|reset|refused)"
             "|Network is unreachable|No route to host|Failed to connect to|Read timed out"
             "|Name or service not known|Max retries exceeded|^curl: \\((?!22)\\d++\\)"
             "|(?:HTTP Error|returned error:) (?:5\\d\\d|429)|Service Unavailable|Bad Gateway"
             "|Gateway Time-?out|TLS handshake|certificate verify failed|SSL certificate problem)"),
     KIND_INFRA, RANK_MACHINE, refine_outside_tests},
    {"fatal: |RPC failed|Another git process|cannot lock ref|object file .git"
     "|would be overwritten by",
     PATTERN("^(?:(?:fatal|error): )?(?<key>unable to access|RPC failed|early EOF"
             "|[Tt]he remote end hung up|Unable to create(?= .{1,500}\\.lock)|Another git process"
             "|cannot lock ref|reference is not a tree|bad object|index file|index-pack failed"
             "|Could not (?:parse object|read from remote|reset index)|loose object"
             "|object file \\.git|couldn't find remote ref|detected dubious ownership"
             "|(?:Your local changes|The following untracked)(?=.{1,60} would be overwritten))"),
     KIND_INFRA, RANK_MACHINE, refine_outside_tests},

    /* Package managers, containers and clean-up */
    {ANY_OF("E: Could not get lock|dpkg was interrupted|Hash Sum mismatch|Directory not empty"
            "|directory not empty|directory is not empty|Cannot connect to the Docker daemon"),
     KIND_INFRA, RANK_MACHINE, refine_outside_tests},

    /* The build folder */
    {"precompiled |Precompiled |PCH file|AST file|.gch: |C1853|C2859",
     PATTERN(
         "(?:error:? |^cc1\\w*+: )(?<summary>.{0,600}?(?:has been modified since the (?:precompiled header|[AP][SC][TH] file)"
         "|(?:PCH|AST|precompiled) file .{0,500}?(?:different branch|older|newer|out of date)"
         "|\\.gch: (?:not used because|created by a different|not compatible|had text segment)"
         "|PCH files were found, but they were invalid|(?<=error )C(?:1853|1859|2859):).*)"),
     KIND_INFRA, RANK_ERROR, refine_stale_header},
    {"file not found|No such file or directory",
     PATTERN(RULE_LOCATION
             "(?:fatal )?error(?: C1083: Cannot open include file)?: '?"
             "(?<key>[\\w/.+-]{1,200}\\.(?:inc|gen|pb\\.h))(?:' file not found|'?: No such file)"),
     KIND_INFRA, RANK_ERROR, refine_not_generated},

    /* Compiler caches and locked files */
    {"ccache: ",
     PATTERN("^(?<key>s?ccache: (?:error|encountered fatal error|caused by))"
             "(?!: [Cc]ompiler killed)"),
     KIND_INFRA, RANK_MACHINE, refine_trouble},
    {"used by another process|Text file busy|resource busy|LNK1104|LNK1168|LNK1201|C1041"
     "|user-mapped section|c101008d",
     PATTERN("(?<key>being used by another process|Text file busy|Device or resource busy"
             "|LNK1104(?=: cannot open file '[^']{1,500}\\.(?:exe|dll|pdb|ilk)')|LNK1168|LNK1201"
             "|error C1041|user-mapped section|error c101008d)"),
     KIND_INFRA, RANK_MACHINE, refine_outside_tests},
    {ANY_OF("Permission denied|permission denied|Access is denied"), KIND_INFRA, RANK_MACHINE,
     refine_denied},
    {0},
};

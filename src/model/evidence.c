#include "model/evidence.h"

#include "base/list.h"

#define STRING_BLOCK_BYTES 4096

Evidence *evidence_new(const Window *window)
{
    Evidence *evidence = g_new(Evidence, 1);
    *evidence = (Evidence){
        .window = *window,
        .reports = list_new(report_free),
        .pulls = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)pull_free),
        .commits =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)commit_free),
        .sightings =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref),
        .set_aside = list_new(set_aside_free),
        .strings = g_string_chunk_new(STRING_BLOCK_BYTES),
    };
    return evidence;
}

void evidence_free(Evidence *evidence)
{
    g_hash_table_unref(evidence->sightings);
    g_hash_table_unref(evidence->pulls);
    g_hash_table_unref(evidence->commits);
    g_ptr_array_unref(evidence->reports);
    g_ptr_array_unref(evidence->set_aside);
    g_string_chunk_free(evidence->strings);
    g_free(evidence);
}

Pull *evidence_pull(const Evidence *evidence, int number)
{
    return g_hash_table_lookup(evidence->pulls, GINT_TO_POINTER(number));
}

#include "model/build.h"

#include "base/list.h"
#include "base/text.h"

static void symptom_free(Symptom *symptom)
{
    g_free(symptom->id);
    g_free(symptom->test);
    g_free(symptom);
}

StepLog *build_log_new(void)
{
    return g_memdup2(&(StepLog){.symptoms = list_new(symptom_free)}, sizeof(StepLog));
}

void build_log_free(StepLog *log)
{
    g_ptr_array_unref(log->symptoms);
    g_clear_pointer(&log->text, g_bytes_unref);
    g_free(log);
}

gboolean build_log_shows_why(const StepLog *log)
{
    EACH (const Symptom, symptom, log->symptoms)
        if (!symptom->is_vague)
            return TRUE;
    return FALSE;
}

Step *build_step_new(const char *name, int result)
{
    Step step = {g_strdup(name), result, NULL, g_strdup(""), g_strdup("")};
    return g_memdup2(&step, sizeof step);
}

static void step_free(Step *step)
{
    g_free(step->name);
    g_clear_pointer(&step->log, build_log_free);
    g_free(step->log_page);
    g_free(step->fingerprint);
    g_free(step);
}

Build *build_new(void)
{
    return g_memdup2(&(Build){.steps = list_new(step_free)}, sizeof(Build));
}

void build_free(Build *build)
{
    g_free(build->revision);
    g_free(build->worker);
    g_free(build->projects);
    g_free(build->checkouts);
    g_ptr_array_unref(build->steps);
    g_clear_pointer(&build->report, report_free);
    g_free(build);
}

gboolean build_is_pass(int result)
{
    return result == RESULT_SUCCESS || result == RESULT_WARNINGS;
}

gboolean build_is_failure(int result)
{
    return result == RESULT_FAILURE || result == RESULT_EXCEPTION;
}

gboolean build_counts(const Build *build)
{
    return build->is_placed && build->steps_state != STEPS_BUILT_NOTHING;
}

const Step *build_step(const Build *build, const char *name)
{
    EACH (const Step, step, build->steps)
        if (g_strcmp0(step->name, name) == 0)
            return step;
    return NULL;
}

void build_state_free(BuilderState *state)
{
    g_free(state->name);
    g_ptr_array_unref(state->tags);
    g_free(state->projects);
    g_free(state->cmake);
    g_free(state->green_revision);
    g_free(state);
}

BuilderStatus build_status(const BuilderState *state)
{
    return state->red_since ? STATUS_RED : state->doubt ? STATUS_UNKNOWN : STATUS_GREEN;
}

gboolean build_is_watched(const char *watch, const char *builder)
{
    g_autoptr(GPtrArray) patterns = list_split(watch, ",");
    EACH (const char, pattern, patterns)
        if (text_matches(pattern, builder))
            return TRUE;
    return FALSE;
}

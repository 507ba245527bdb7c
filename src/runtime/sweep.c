// Calls walk a site's variants without a lock. So a variant is first retired, which hides it from later
// calls, and is freed once the site has no call and is in no chain. The report is written after the last
// sweep.
#include "runtime/sweep.h"

#include "base/log.h"
#include "runtime/background.h"
#include "runtime/chain.h"
#include "runtime/engine.h"
#include "runtime/foresight/foresight.h"
#include "runtime/recall.h"

#include <stdlib.h>
#include <string.h>

enum {
    SITES_PER_SWEEP = 64,
    PAUSE_PER_SEARCH = 100 // after one in vain, as a multiple of the time that it took
};

static bool has_lost_class(const StreamSite *site) {
    for (int index = 0; index < site->class_count; index++)
        if (engine.host->world->is_same(site->classes[index], NULL)) return true;
    return false;
}

static bool is_obsolete(const Variant *variant) {
    const Linker *linker = variant->program->shape.linker;
    return linker && (linker->has_lost_class(linker) || !linker->is_current(linker));
}

// Only this thread changes the list, so it takes the mutex only to do that.
static bool retire_variants(StreamSite *site, bool retires_all) {
    bool has_retired = false;
    for (Variant *_Atomic *link = &site->variants, *variant; (variant = *link);) {
        if (!retires_all && !is_obsolete(variant)) {
            link = &variant->next;
            continue;
        }
        os_lock(&site->site.mutex);
        *link = variant->next;
        site->variant_count--;
        site->class_retries = 0;
        os_unlock(&site->site.mutex);
        variant->next_retired = site->retired;
        site->retired = variant;
        has_retired = true;
    }
    return has_retired;
}

// A call notes its chain before it ends, so the order of the tests matters.
static bool is_at_rest(StreamSite *site) {
    os_lock(&site->site.mutex);
    bool rests = !site->open_calls && !chain_is_running(site->last_chain) && !site->site.jobs;
    os_unlock(&site->site.mutex);
    return rests;
}

static void free_retired(StreamSite *site) {
    for (Variant *variant; (variant = site->retired);) {
        site->retired = variant->next_retired;
        kernel_free(variant->kernel);
        for (const Program *program = variant->program; program; program = program->whole)
            recall_forget(&program->shape);
        program_free(variant->program);
        free(variant->usual_exits.at);
        free(variant);
    }
}

static void forget_site(StreamSite *site) {
    const SourcePlace *place = &site->site.place;
    if (site->site.calls)
        log_line("%s.%s:%d: stream is forgotten: its class has been unloaded", place->class_name,
                 place->method, place->line);
    while (site->class_count)
        engine.host->world->release(engine.host->tables->revive(site->classes[--site->class_count]));
    if (site->site.history)
        history_drop_kernel(site->site.history);
    else
        site_free(&site->site);
}

// A stub reaches a site only through objects of all its classes, so none can once one of those has gone.
// Returns whether it freed anything.
static bool sweep_site(StreamSite *site) {
    bool is_dead = has_lost_class(site);
    if (retire_variants(site, is_dead) || is_dead) foresight_note_obsolete_classes();
    if ((!is_dead && !site->retired) || !is_at_rest(site)) return false;
    free_retired(site);
    if (is_dead) forget_site(site);
    return true;
}

void sweep(void) {
    static int64_t next_search;
    int64_t start = os_nanos();
    if (engine.options.survey || start < next_search) return;
    bool has_freed = false;
    for (Site *site = site_list(), *next; site && !background_is_stopping(); site = next) {
        next = site->next;
        if (strcmp(site->kind, "stream") == 0) has_freed |= sweep_site((StreamSite *)site);
    }
    if (!has_freed) next_search = start + MIN(PAUSE_PER_SEARCH * (os_nanos() - start), (int64_t)1e9);
}

static atomic_bool is_posted;

// The thread sweeps whenever it runs out of jobs.
static void wake(Job *job) {
    (void)job;
    is_posted = false;
}

void sweep_note_new_site(void) {
    static Job job = {.run = wake};
    static atomic_uint sites;
    if (++sites % SITES_PER_SWEEP == 0 && !atomic_exchange(&is_posted, true)) background_post(&job);
}
